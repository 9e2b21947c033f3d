"""The tokenizer of Tercom."""

from functools import lru_cache

from textgauge._native.compat import BuiltMetric

from .tokenizer_base import BaseTokenizer


def ter_options(
    normalized: bool, no_punct: bool, asian_support: bool, case_sensitive: bool
) -> dict[str, bool]:
    """textgauge's options. It refuses `asian_support` where there is nothing for it to extend."""
    return {
        "normalized": normalized,
        "no_punct": no_punct,
        "asian_support": asian_support and (normalized or no_punct),
        "case_sensitive": case_sensitive,
    }


@lru_cache
def _built_ter(*flags: bool) -> BuiltMetric:
    """The metric for the arguments of `ter_options`, built once for a loop of calls."""
    return BuiltMetric("ter", "sacrebleu", **ter_options(*flags))


class TercomTokenizer(BaseTokenizer):
    _NAME = "tercom"
    _ATTRIBUTES = ("_flags",)

    def __init__(
        self,
        normalized: bool = False,
        no_punct: bool = False,
        asian_support: bool = False,
        case_sensitive: bool = False,
    ) -> None:
        self._flags = (normalized, no_punct, asian_support, case_sensitive)

    def __call__(self, sent: str) -> str:
        return _built_ter(*self._flags).spaced(sent)
