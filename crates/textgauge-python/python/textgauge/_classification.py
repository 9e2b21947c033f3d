"""Scores of labels, of a classifier's scores, and of entities."""

from __future__ import annotations

from . import _columns
from ._docs import documents_options
from ._native import classification as native
from ._native.classification import Curve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal, Protocol, TypeAlias

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._metrics.class_scores import ClassScoresOptions
    from ._metrics.classify import ClassifyOptions
    from ._metrics.entities import EntitiesOptions
    from ._native import Names, Score, Scores
    from ._native.classification import Call, Statistics

    Rows: TypeAlias = Iterable[Any] | ArrayLike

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
            threads: int | None = None,
            **options: Unpack[ClassScoresOptions],
        ) -> Score: ...


__all__ = [
    "ClassificationScorer",
    "Curve",
    "average_precision",
    "best_f1",
    "class_scores",
    "classify",
    "confusion_matrix",
    "curves",
    "entities",
    "log_loss",
    "roc_auc",
    "top_k_accuracy",
]


@documents_options("classify")
def classify(
    gold: Rows,
    pred: Rows,
    *,
    weights: Rows | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    threads: int | None = None,
    **options: Unpack[ClassifyOptions],
) -> Scores:
    """Accuracy, precision, recall, F1, balanced accuracy, MCC and kappa of predicted labels.

    Precision, recall and F1 are those of the positive class if the labels are 0/1 or true/false,
    and otherwise the mean over classes. Their details hold each class and each average.

    Args:
        gold: Each row's label: a whole number, a boolean or a string, in a list, array or column.
            Rows that are lists or sets, and a matrix of 0 and 1, are multilabel.
        pred: The predicted labels, in the same order.
        weights: How much each row counts.
        preset: "sklearn" for scikit-learn's defaults. Options win over it.
        per_segment: Also give each row's score, as the array `per_segment`.
        ci: Also give each 95% confidence interval, as `ci`, and keep what `compare` needs.
        threads: The most threads to use. By default large input uses all cores.
    """
    call = (_columns.weights(weights), preset, (per_segment, ci), threads, options)
    return _classify(gold, pred, call, False).scores(ci, threads)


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
    call = (
        _columns.weights(weights),
        None,
        (False, False),
        threads,
        {} if labels is None else {"labels": labels},
    )
    return native.confusion_matrix(
        _columns.labels(gold, "gold"), _columns.labels(pred, "pred"), call
    )


@documents_options("class_scores")
def class_scores(
    gold: Rows,
    scores: Rows,
    *,
    weights: Rows | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    threads: int | None = None,
    **options: Unpack[ClassScoresOptions],
) -> Scores:
    """ROC-AUC, average precision, the best F1, log loss and top-k accuracy, as the input suits.

    Args:
        gold: Each row's label, or its set of labels.
        scores: For each row the score of the positive class, or one for each class. Columns follow
            the sorted gold labels, unless `labels` or the names of a table's columns say otherwise.
        weights: How much each row counts.
        preset: "sklearn" to reproduce scikit-learn. Options win over it.
        per_segment: Also give each row's log loss and top-k credit, as the array `per_segment`.
        ci: Also give each 95% confidence interval, as `ci`, and keep what `compare` needs.
        threads: The most threads to use. By default large input uses all cores.
    """
    call = (_columns.weights(weights), preset, (per_segment, ci), threads, options)
    return _class_scores(gold, scores, call).scores(ci, threads)


def _measure(name: str, summary: str) -> _Measure:
    def measure(
        gold: Rows,
        scores: Rows,
        *,
        weights: Rows | None = None,
        preset: Names | None = None,
        per_segment: bool = False,
        ci: bool = False,
        threads: int | None = None,
        **options: Unpack[ClassScoresOptions],
    ) -> Score:
        if "measures" in options:
            raise TypeError(f"{name} gives one score; class_scores takes measures")
        call = (
            _columns.weights(weights),
            preset,
            (per_segment, ci),
            threads,
            {**options, "measures": [name]},
        )
        return _class_scores(gold, scores, call).scores(ci, threads)[name]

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
top_k_accuracy = _measure(
    "top_k_accuracy", "The share of rows whose gold class is among the `top_k` highest scores."
)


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
    call = (
        _columns.weights(weights),
        preset,
        (False, False),
        threads,
        {"measures": ["roc_auc"], **options},
    )
    return native.curves(_class_scores(gold, scores, call))


@documents_options("entities")
def entities(
    gold: Iterable[Iterable[str]],
    pred: Iterable[Iterable[str]],
    *,
    per_segment: bool = False,
    ci: bool = False,
    threads: int | None = None,
    **options: Unpack[EntitiesOptions],
) -> Scores:
    """Precision, recall and F1 of the entities that tags spell, and the accuracy of the tags.

    Args:
        gold: For each sentence a list of tags, such as "B-PER". A flat list is one sentence.
        pred: The predicted tags, of the same lengths.
        per_segment: Also give each sentence's score, as the array `per_segment`.
        ci: Also give each 95% confidence interval, as `ci`, and keep what `compare` needs.
        threads: Accepted as elsewhere; entities are counted on one thread.
    """
    return _entities(gold, pred, (None, None, (per_segment, ci), threads, options), False).scores(
        ci, threads
    )


class ClassificationScorer:
    """Scores rows that arrive in batches, exactly as one call on all of them would.

    `metric` names the function whose options and input it takes. Batches and merged scorers need
    not have seen the same labels, but a matrix of scores needs `labels` if a batch may lack a
    class. A scorer can be pickled.
    """

    def __init__(
        self,
        metric: Literal["classify", "class_scores", "entities"] = "classify",
        *,
        preset: Names | None = None,
        ci: bool = False,
        threads: int | None = None,
        **options: object,
    ) -> None:
        if metric not in ("classify", "class_scores", "entities"):
            raise ValueError(f"metric is classify, class_scores or entities, not {metric!r}")
        self._metric, self._preset, self._threads = metric, preset, threads
        self._ci, self._options = ci, options
        self._total: Statistics | None = None

    @property
    def segments(self) -> int:
        """How many rows or sentences have been added."""
        return self._total.segments if self._total else 0

    def update(self, gold: Rows, pred: Rows, *, weights: Rows | None = None) -> None:
        """Add a batch, where `pred` holds labels, scores or tags. If that raises, none is added."""
        call = (
            _columns.weights(weights),
            self._preset,
            (False, self._ci),
            self._threads,
            self._options,
        )
        if self._metric == "classify":
            self._add(_classify(gold, pred, call, True))
        elif self._metric == "class_scores":
            self._add(_class_scores(gold, pred, call))
        elif weights is None:
            self._add(_entities(gold, pred, call, True))
        else:
            raise TypeError("entities take no weights")

    def merge(self, other: ClassificationScorer) -> None:
        """Add what `other` has measured. It refuses another metric or other options."""
        if self._ci and not other._ci:
            raise ValueError("the other scorer needs ci=True as well")
        if other._total:
            if not self._total and self._choice() != other._choice():
                raise ValueError("scorers with different metrics or options cannot be merged")
            self._add(other._total.copy())

    def result(self) -> Scores:
        """The scores so far, with labels and averaging settled on all rows."""
        if not self._total:
            raise ValueError("there are no segments to score")
        self._total.check()
        return self._total.scores(self._ci, self._threads)

    def reset(self) -> None:
        """Forget every row."""
        self._total = None

    def _choice(self) -> object:
        return self._metric, self._preset, {name: repr(v) for name, v in self._options.items()}

    def _add(self, more: Statistics) -> None:
        if more.segments == 0:
            return
        if self._total:
            self._total.merge(more)
        else:
            self._total = more


def _checked(call: Call) -> Call:
    """Refuses scikit-learn's keywords by their names here, which no nearest spelling would find."""
    for theirs, ours in ("sample_weight", "weights"), ("pos_label", "positive"), ("k", "top_k"):
        if theirs in call[-1]:
            raise ValueError(f"unknown option {theirs}; here it is called {ours}")
    if call[-1].get("average", "") is None:
        raise ValueError('average is None; each class\'s score is in details["per_class"]')
    return call


def _classify(gold: Rows, pred: Rows, call: Call, batch: bool) -> Statistics:
    sides = _columns.labels(gold, "gold"), _columns.labels(pred, "pred")
    if not call[-1].get("multilabel"):
        _columns.refuse_sequences(sides[0], "gold")
        _columns.refuse_sequences(sides[1], "pred")
    return native.classify(*sides, _checked(call), batch)


def _class_scores(gold: Rows, scores: Rows, call: Call) -> Statistics:
    matrix, names = _columns.numbers(scores, "scores"), _columns.column_names(scores)
    return native.class_scores(_columns.labels(gold, "gold"), matrix, names, _checked(call))


def _entities(gold: Rows, pred: Rows, call: Call, batch: bool) -> Statistics:
    return native.entities(_columns.rows(gold, "gold"), _columns.rows(pred, "pred"), call, batch)
