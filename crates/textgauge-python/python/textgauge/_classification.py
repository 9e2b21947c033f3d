"""Shorthands for the metrics of labels and class scores, their curves and the confusion matrix."""

from __future__ import annotations

from . import _migrations
from ._native import Scorer, score_records
from ._native import classification as native
from ._wrapped_scorer import WrappedScorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal, Protocol

    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._metrics.class_scores import ClassScoresOptions
    from ._native import Names, Rows, Score

    class _Measure(Protocol):
        def __call__(
            self,
            gold: Rows,
            scores: Rows,
            *,
            weights: Rows | None = None,
            preset: Names | None = None,
            per_segment: bool = False,
            ci: bool = False,
            clusters: Rows | None = None,
            threads: int | None = None,
            **options: Unpack[ClassScoresOptions],
        ) -> Score: ...


__all__ = [
    "ClassificationScorer",
    "Curve",
    "average_precision",
    "best_f1",
    "brier_score",
    "calibration_error",
    "confusion_matrix",
    "curves",
    "log_loss",
    "roc_auc",
    "top_k_accuracy",
]


def confusion_matrix(
    gold: Rows,
    pred: Rows,
    *,
    labels: Iterable[object] | None = None,
    weights: Rows | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """The count of each gold label (row) and predicted label (column), in sorted order.

    `labels` sets another order; a row with a label that it lacks is left out.
    """
    columns = {"gold": gold, "pred": pred, "weights": weights}
    options = {"labels": labels, "average": "macro", "case": "keep"}
    return native.confusion_matrix(threads, columns | options)


def _measure(name: str, summary: str) -> _Measure:
    def measure(
        gold: Rows,
        scores: Rows,
        *,
        preset: Names | None = None,
        per_segment: bool = False,
        ci: bool = False,
        threads: int | None = None,
        **keywords: object,
    ) -> Score:
        if "measures" in keywords:
            raise TypeError(f"{name} gives one score; class_scores takes measures")
        keywords["measures"] = [name]
        columns = (gold, scores)
        found = score_records("class_scores", columns, preset, per_segment, ci, threads, keywords)
        return found[name]

    measure.__name__ = measure.__qualname__ = name
    measure.__doc__ = f"{summary}\n\nThe arguments and options are those of `class_scores`."
    return measure


roc_auc = _measure("roc_auc", "The area under the ROC curve. A tied pair counts half.")
average_precision = _measure(
    "average_precision", "The precision at each threshold, weighted by the gain in recall."
)
best_f1 = _measure("best_f1", "The highest F1 of any threshold, which its details give.")
log_loss = _measure(
    "log_loss", "The mean negative natural logarithm of the gold class's probability."
)
brier_score = _measure("brier_score", "The mean squared error of the probabilities.")
calibration_error = _measure(
    "calibration_error", "How far confidence is from accuracy, over the `bins` in its details."
)
top_k_accuracy = _measure(
    "top_k_accuracy", "The share of rows whose gold class is among the `top_k` highest scores."
)


class Curve:
    """The counts and rates at each distinct score, from the highest down, as arrays.

    `recall` against `false_positive_rate` is the ROC curve, and `precision` against `recall` the
    precision-recall curve. A row is predicted positive at a threshold if its score is at least
    that. `label` is the positive class, or None under a micro average.
    """

    __module__ = "textgauge"

    def __init__(self, fields: list[Any]) -> None:
        self.label: str | int | bool | None = fields[0]
        arrays: list[NDArray[Any]] = fields[1:]
        self.thresholds, self.true_positives, self.false_positives = arrays[:3]
        self.precision, self.recall, self.false_positive_rate = arrays[3:]

    @classmethod
    def _unpickle(cls, fields: list[Any]) -> Curve:
        """The pickles of release 0.1.0 call this."""
        return cls(fields)


def curves(
    gold: Rows,
    scores: Rows,
    *,
    weights: Rows | None = None,
    preset: Names | None = None,
    threads: int | None = None,
    **options: Unpack[ClassScoresOptions],
) -> list[Curve]:
    """The ROC and precision-recall curve of the positive class, or one for each class.

    The arguments and options are those of `class_scores`.
    """
    columns = {"gold": gold, "scores": scores, "weights": weights}
    found = native.curves(preset, threads, {"measures": ["roc_auc"], **columns, **options})
    return [Curve(fields) for fields in found]


class ClassificationScorer(WrappedScorer):
    """A `Scorer` of labels, class scores or entities, whose `metric` is "classify" by default.

    Batches and merged scorers need not have seen the same labels, but a matrix of scores needs
    `labels` if a batch may lack a class.
    """

    def __init__(
        self, metric: Literal["classify", "class_scores", "entities"] = "classify", **options: Any
    ) -> None:
        if metric not in ("classify", "class_scores", "entities"):
            raise ValueError(f"metric is classify, class_scores or entities, not {metric!r}")
        self._scorer = Scorer(metric, **options)

    def update(self, gold: Rows, pred: Rows, *, weights: Rows | None = None) -> None:
        """Add a batch, where `pred` holds labels, scores or tags. If that raises, none is added."""
        columns: dict[str, Any] = {} if weights is None else {"weights": weights}
        self._scorer.update(gold, pred, **columns)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._scorer = state.get("_scorer") or _migrations.classification_scorer(state)
