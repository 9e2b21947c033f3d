"""rouge-score's tokenizers."""

from abc import ABC, abstractmethod

from .._stand_in import StandIn, built_metric

__all__ = ["DefaultTokenizer", "Tokenizer"]


class Tokenizer(ABC):
    """The base of a tokenizer for `RougeScorer`."""

    @abstractmethod
    def tokenize(self, text: str) -> list[str]:
        """The tokens of `text`."""


class DefaultTokenizer(StandIn, Tokenizer):
    """Runs of ASCII letters and digits in lower case, with Porter's stemmer if asked."""

    _ATTRIBUTES = ("_stem",)

    def __init__(self, use_stemmer: bool = False) -> None:
        self._stem = bool(use_stemmer)

    def tokenize(self, text: str) -> list[str]:
        return built_metric("rouge", "rouge-score", stem=self._stem).split(text)
