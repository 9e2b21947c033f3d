"""sacreBLEU's paired tests, with textgauge's p-values and intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import textgauge as tg

from .._stand_in import StandIn
from .metrics.base import Interval, Metric, Signature, Streams, resampling_seed

_USUAL_RESAMPLES = {"ar": 10_000, "bs": 1000}


@dataclass
class Result:
    """A system's score, its p-value unless it is the baseline, and its interval as mean ± ci."""

    score: float
    p_value: float | None = None
    mean: float | None = None
    ci: float | None = None


class PairedTest(StandIn):
    """Tests each system against the first, by randomization ("ar") or the bootstrap ("bs").

    `n_ar_confidence` is the number of resamples for intervals beside randomization: 0 for the
    usual number, and below 0 for no intervals. `n_jobs` is the most threads, and 0 all cores.
    """

    _ATTRIBUTES = (
        "_seed",
        "named_systems",
        "metrics",
        "references",
        "test_type",
        "n_samples",
        "n_ar_confidence",
        "n_jobs",
    )

    def __init__(
        self,
        named_systems: Sequence[tuple[str, Sequence[str]]],
        metrics: Mapping[str, Metric[Any]],
        references: Streams | None,
        test_type: str = "ar",
        n_samples: int = 0,
        n_ar_confidence: int = -1,
        n_jobs: int = 1,
    ) -> None:
        if test_type not in _USUAL_RESAMPLES:
            raise ValueError(f'test_type is {test_type!r}, not "ar" or "bs"')
        self._seed = resampling_seed()
        self.named_systems = named_systems
        self.metrics = metrics
        self.references = references
        self.test_type = test_type
        self.n_samples = n_samples if n_samples > 0 else _USUAL_RESAMPLES[test_type]
        self.n_ar_confidence = n_ar_confidence or _USUAL_RESAMPLES["bs"]
        self.n_jobs = n_jobs

    def __call__(self) -> tuple[dict[str, Signature], dict[str, list[Any]]]:
        """Each score's signature, and columns: the systems' names, then each score's results."""
        signatures = {}
        columns: dict[str, list[Any]] = {"System": [name for name, _ in self.named_systems]}
        for metric in self.metrics.values():
            if self.test_type == "bs":
                tested = intervals = self._compare(metric, "bootstrap", self.n_samples)
            else:
                tested = self._compare(metric, "randomization", self.n_samples)
                intervals = []
                if self.n_ar_confidence > 0:
                    intervals = self._compare(metric, "bootstrap", self.n_ar_confidence)
            results = [Result(100 * score.score, score.p_value) for score in tested]
            for result, score in zip(results, intervals, strict=False):
                result.mean, result.ci = Interval.of(score)
            name = metric._wrap(tested[0]).name
            columns[name] = results
            signatures[name] = self._sign(metric)
        return signatures, columns

    def _compare(
        self, metric: Metric[Any], test: Literal["bootstrap", "randomization"], resamples: int
    ) -> list[tg.Score]:
        baseline, *others = (hypotheses for _, hypotheses in self.named_systems)
        report = tg.compare(
            baseline,
            {str(at): hypotheses for at, hypotheses in enumerate(others)},
            test=test,
            resamples=resamples,
            seed=self._seed,
            threads=self.n_jobs or None,
            **metric._keywords(self.references),
        )
        return [scores[metric._NAME] for _, scores in report.items()]

    def _sign(self, metric: Metric[Any]) -> Signature:
        signature = metric.get_signature()
        signature.update(self.test_type, self.n_samples)
        if self.test_type == "ar" and self.n_ar_confidence > 0:
            signature.update("bs", self.n_ar_confidence)
        signature.update("seed", self._seed)
        return signature
