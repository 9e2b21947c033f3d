"""Tokens, from textgauge's tokenizers or from a caller's own."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from textgauge._native.compat import Splitter

splitter = lru_cache(maxsize=32)(Splitter)


def numbering(tokenize: Callable[[str], Iterable[str]]) -> Callable[[str], str]:
    """A function that writes a text with a number for each token, which no tokenizer changes."""
    numbers: dict[str, str] = {}

    def number(text: str) -> str:
        return " ".join(numbers.setdefault(token, str(len(numbers))) for token in tokenize(text))

    return number
