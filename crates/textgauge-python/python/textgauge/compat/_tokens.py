"""A way to hand textgauge the tokens of a caller's own tokenizer."""

from collections.abc import Callable, Iterable


def numbering(tokenize: Callable[[str], Iterable[str]]) -> Callable[[str], str]:
    """A function that writes a text with a number for each token, which no tokenizer changes."""
    numbers: dict[str, str] = {}

    def number(text: str) -> str:
        return " ".join(numbers.setdefault(token, str(len(numbers))) for token in tokenize(text))

    return number
