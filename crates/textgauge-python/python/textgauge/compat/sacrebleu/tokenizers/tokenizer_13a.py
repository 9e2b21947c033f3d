"""The tokenizer of WMT's script mteval-v13a."""

from .tokenizer_base import BaseTokenizer


class Tokenizer13a(BaseTokenizer):
    _NAME = "13a"
