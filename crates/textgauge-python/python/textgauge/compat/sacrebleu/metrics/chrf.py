"""sacreBLEU's chrF."""

from typing import Any

import textgauge as tg

from .base import Metric, Score, Streams

_OPTIONS = ("char_order", "word_order", "beta", "lowercase", "whitespace", "eps_smoothing")


class CHRFScore(Score):
    """chrF with its orders."""

    def __init__(self, score: float, char_order: int, word_order: int, beta: float) -> None:
        super().__init__(f"chrF{beta}{'+' * word_order}", score)
        self.char_order = char_order
        self.word_order = word_order
        self.beta = beta


class CHRF(Metric[CHRFScore]):
    """chrF, and with `word_order=2` chrF++."""

    CHAR_ORDER = 6
    WORD_ORDER = 0
    BETA = 2

    _NAME = "chrf"
    _ATTRIBUTES = (*Metric._STATE, *_OPTIONS)

    def __init__(
        self,
        char_order: int = CHAR_ORDER,
        word_order: int = WORD_ORDER,
        beta: float = BETA,
        lowercase: bool = False,
        whitespace: bool = False,
        eps_smoothing: bool = False,
        references: Streams | None = None,
    ) -> None:
        super().__init__(references)
        self.char_order = char_order
        self.word_order = word_order
        self.beta = beta
        self.lowercase = lowercase
        self.whitespace = whitespace
        self.eps_smoothing = eps_smoothing

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OPTIONS}

    def _settings(self) -> dict[str, object]:
        return {
            "case": "lc" if self.lowercase else "mixed",
            "eff": not self.eps_smoothing,
            "nc": self.char_order,
            "nw": self.word_order,
            "space": self.whitespace,
        }

    def _wrap(self, result: tg.Score) -> CHRFScore:
        return CHRFScore(100 * result.score, self.char_order, self.word_order, self.beta)
