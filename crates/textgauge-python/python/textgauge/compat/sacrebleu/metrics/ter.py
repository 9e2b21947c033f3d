"""sacreBLEU's TER."""

from typing import Any

import textgauge as tg

from ..tokenizers.tokenizer_ter import TercomTokenizer, ter_options
from .base import Metric, Score, Streams


class TERScore(Score):
    """TER with its edits and the references' mean length."""

    def __init__(self, score: float, num_edits: float, ref_length: float) -> None:
        super().__init__("TER", score)
        self.num_edits = int(num_edits)
        self.ref_length = ref_length


class TER(Metric[TERScore]):
    """Translation edit rate."""

    _NAME = "ter"
    _ATTRIBUTES = (*Metric._STATE, "normalized", "no_punct", "asian_support", "case_sensitive")

    def __init__(
        self,
        normalized: bool = False,
        no_punct: bool = False,
        asian_support: bool = False,
        case_sensitive: bool = False,
        references: Streams | None = None,
    ) -> None:
        super().__init__(references)
        self.normalized = normalized
        self.no_punct = no_punct
        self.asian_support = asian_support
        self.case_sensitive = case_sensitive

    @property
    def tokenizer(self) -> TercomTokenizer:
        """What cuts the texts."""
        return TercomTokenizer(**self._options())

    def _options(self) -> dict[str, Any]:
        return ter_options(self.normalized, self.no_punct, self.asian_support, self.case_sensitive)

    def _settings(self) -> dict[str, object]:
        return {
            "case": "mixed" if self.case_sensitive else "lc",
            "tok": "tercom",
            "norm": self.normalized,
            "punct": not self.no_punct,
            "asian": self.asian_support,
        }

    def _wrap(self, result: tg.Score) -> TERScore:
        details = result.details
        return TERScore(100 * result.score, details["edits"], details["reference_length"])
