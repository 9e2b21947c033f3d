"""The tokenizer that sets all Unicode punctuation and symbols apart."""

from .tokenizer_base import BaseTokenizer


class TokenizerV14International(BaseTokenizer):
    _NAME = "intl"
