"""rouge-score's results, and its intervals over many of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._stand_in import StandIn

__all__ = ["AggregateScore", "BaseScorer", "BootstrapAggregator", "Score"]

# So many drawn scores stay in the processor's cache.
_DRAWS_AT_ONCE = 1 << 14


class Score(NamedTuple):
    """The three figures of one type, from 0 to 1."""

    precision: float
    recall: float
    fmeasure: float


class AggregateScore(NamedTuple):
    """The ends of an interval, and the median between them."""

    low: Score
    mid: Score
    high: Score


class BaseScorer(ABC):
    """Anything that scores a prediction against a target."""

    @abstractmethod
    def score(self, target: str, prediction: str) -> dict[str, Score]:
        """Each type's figures."""


class BootstrapAggregator(StandIn):
    """Percentiles of the mean of resampled scores.

    Papers report `mid`, which depends on the draws. So they come from NumPy's global generator and
    not from textgauge's resampling, and `numpy.random.seed` gives the figures of that package.
    """

    _ATTRIBUTES = ("_level", "_resamples", "_by_type")

    def __init__(self, confidence_interval: float = 0.95, n_samples: int = 1000) -> None:
        if not 0 <= confidence_interval <= 1:
            raise ValueError(f"confidence_interval is {confidence_interval}, not from 0 to 1")
        if n_samples < 1:
            raise ValueError(f"n_samples is {n_samples}; give 1 or more")
        self._level = confidence_interval
        self._resamples = n_samples
        self._by_type: dict[str, list[Any]] = {}

    def add_scores(self, scores: Mapping[str, Score]) -> None:
        """Adds what a scorer gave for one prediction."""
        for kind, score in scores.items():
            self._by_type.setdefault(kind, []).append(score)

    def aggregate(self) -> dict[str, AggregateScore]:
        """Each type's interval."""
        return {kind: self._interval(scores) for kind, scores in self._by_type.items()}

    def _interval(self, scores: list[Any]) -> AggregateScore:
        # The scorer alone has no need to wait for this import.
        import numpy as np

        count = len(scores)
        figures = np.array(scores, dtype=float).T.copy()
        at_once = max(1, _DRAWS_AT_ONCE // count)
        means = []
        for done in range(0, self._resamples, at_once):
            drawn = np.random.randint(count, size=(min(at_once, self._resamples - done), count))
            means.append(figures.take(drawn, axis=1).mean(axis=2))
        tail = (1 - self._level) / 2
        quantiles = np.quantile(np.hstack(means), [tail, 0.5, 1 - tail], axis=1)
        return AggregateScore(*(type(scores[0])(*row) for row in quantiles))
