"""The tokenizer that sets each Han character apart."""

from .tokenizer_base import BaseTokenizer


class TokenizerZh(BaseTokenizer):
    _NAME = "zh"
