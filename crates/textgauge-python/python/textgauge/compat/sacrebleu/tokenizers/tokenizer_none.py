"""The tokenizer that leaves a line as it is."""

from .tokenizer_base import BaseTokenizer


class NoneTokenizer(BaseTokenizer):
    _NAME = "none"

    def __call__(self, line: str) -> str:
        return line
