"""The tokenizer of Tercom."""

from ..._stand_in import built_metric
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


class TercomTokenizer(BaseTokenizer):
    _NAME = "tercom"
    _ATTRIBUTES = ("_options",)

    def __init__(
        self,
        normalized: bool = False,
        no_punct: bool = False,
        asian_support: bool = False,
        case_sensitive: bool = False,
    ) -> None:
        self._options = ter_options(normalized, no_punct, asian_support, case_sensitive)

    def __call__(self, sent: str) -> str:
        return " ".join(built_metric("ter", "sacrebleu", **self._options).split(sent))
