"""The tokenizer that sets every character apart, whitespace too."""

from .tokenizer_base import BaseTokenizer


class TokenizerChar(BaseTokenizer):
    _NAME = "char"

    def __call__(self, line: str) -> str:
        return " ".join(line)
