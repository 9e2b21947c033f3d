"""seqeval's scores of tagged sentences."""

from collections.abc import Callable, Sequence
from itertools import compress
from operator import eq
from typing import Any

import numpy as np

import textgauge as tg
from textgauge._native.compat import entity_spans

from ..scheme import BILOU, IOB2, IOBES, IOE2, Scheme

Sentences = Sequence[Sequence[str]]
Tags = Sentences | Sequence[str]
ZeroDivision = str | int

_AVERAGES = ("micro", "macro", "weighted")
_COLUMNS = {"precision": "precision", "recall": "recall", "f1-score": "f1"}
_COLUMN_WIDTH = 9


def _measure(
    y_true: Sentences,
    y_pred: Sentences,
    scheme: type[Scheme] | None,
    suffix: bool,
    sample_weight: object,
    zero_division: ZeroDivision,
) -> tg.Scores:
    """The scores under a strict `scheme`, or without one as conlleval reads tags."""
    if sample_weight is not None:
        raise NotImplementedError("sample_weight is not supported; seqeval never applies it")
    options: dict[str, Any] = {
        "scheme": scheme.__name__.lower() if scheme else "lenient",
        "zero_division": None if zero_division == "warn" else zero_division,
    }
    return tg.entities(y_true, y_pred, form="tags", suffix=suffix, **options)


def _is_strict(mode: str | None) -> bool:
    if mode not in (None, "strict"):
        raise ValueError(f'mode is {mode!r}, not None or "strict"')
    return mode == "strict"


def _averaged(score: tg.Score, average: str | None) -> Any:
    if average is None:
        return np.array(score.details["per_class"], dtype=float)
    if average not in _AVERAGES:
        raise ValueError(f"average is {average!r}, not None, micro, macro or weighted")
    return score.details[average]


def _score_function(name: str, meaning: str) -> Callable[..., Any]:
    def function(
        y_true: Sentences,
        y_pred: Sentences,
        *,
        average: str | None = "micro",
        suffix: bool = False,
        mode: str | None = None,
        sample_weight: None = None,
        zero_division: ZeroDivision = "warn",
        scheme: type[Scheme] | None = None,
    ) -> Any:
        followed = scheme if _is_strict(mode) else None
        scores = _measure(y_true, y_pred, followed, suffix, sample_weight, zero_division)
        return _averaged(scores[name], average)

    # Pickle finds a function by its name.
    function.__name__ = function.__qualname__ = f"{name}_score"
    function.__doc__ = f"{meaning} Only the strict mode follows `scheme`."
    return function


precision_score = _score_function("precision", "The share of predicted entities that are right.")
recall_score = _score_function("recall", "The share of gold entities that were found.")
f1_score = _score_function("f1", "The harmonic mean of precision and recall.")


def precision_recall_fscore_support(
    y_true: Sentences,
    y_pred: Sentences,
    *,
    average: str | None = None,
    sample_weight: None = None,
    zero_division: ZeroDivision = "warn",
    suffix: bool = False,
) -> tuple[Any, ...]:
    """The three scores and the number of gold entities, by type unless there is an average."""
    scores = _measure(y_true, y_pred, None, suffix, sample_weight, zero_division)
    support = np.array(scores["f1"].details["support"], dtype=int)
    figures = (_averaged(scores[name], average) for name in _COLUMNS.values())
    return (*figures, support.sum() if average else support)


def _joined(tags: Tags, after_each: Sequence[str] = ()) -> list[str]:
    """The tags of all sentences in one list. A flat list, also of numbers, stays as it is."""
    joined: list[Any] = []
    for item in tags:
        if isinstance(item, str) or not hasattr(item, "__iter__"):
            joined.append(item)
        else:
            joined.extend(item)
            joined.extend(after_each)
    return joined


def _compared(y_true: Tags, y_pred: Tags) -> tuple[list[str], list[str]]:
    """All predicted tags, and those that are right.

    seqeval compares them as Python objects. textgauge's own labels would be composed first, and its
    confusion matrix holds fewer of them than a morphological tagger has.
    """
    gold = _joined(y_true)
    predicted = _joined(y_pred)
    if len(gold) != len(predicted):
        raise ValueError(f"there are {len(gold)} gold tags but {len(predicted)} predicted ones")
    return predicted, list(compress(predicted, map(eq, gold, predicted)))


def accuracy_score(y_true: Tags, y_pred: Tags) -> float:
    """The share of tokens with the right tag."""
    predicted, right = _compared(y_true, y_pred)
    if not predicted:
        raise ValueError("there are no tags to score")
    return len(right) / len(predicted)


def performance_measure(y_true: Tags, y_pred: Tags) -> dict[str, int]:
    """Counts of tokens: a right tag other than O, a wrong one, a wrong O and a right O."""
    predicted, right = _compared(y_true, y_pred)
    right_outside = right.count("O")
    wrong_outside = predicted.count("O") - right_outside
    return {
        "TP": len(right) - right_outside,
        "FP": len(predicted) - len(right) - wrong_outside,
        "FN": wrong_outside,
        "TN": right_outside,
    }


def get_entities(seq: Tags, suffix: bool = False) -> list[tuple[str, int, int]]:
    """Each entity's type, first token and last token. The end of a sentence counts as a token."""
    return entity_spans(_joined(seq, after_each=["O"]), suffix)


def _scheme_of(sentences: Sentences, suffix: bool) -> type[Scheme]:
    """The scheme that the letters of these tags show."""
    letters = {tag[-1:] if suffix else tag[:1] for tag in _joined(sentences)} - {"I", "O"}
    by_letters = {"B": IOB2, "E": IOE2, "BES": IOBES, "BLU": BILOU}
    for known, scheme in by_letters.items():
        if letters and letters <= set(known):
            return scheme
    raise ValueError("the gold tags do not show their scheme; name it with scheme=")


def classification_report(
    y_true: Sentences,
    y_pred: Sentences,
    digits: int = 2,
    suffix: bool = False,
    output_dict: bool = False,
    mode: str | None = None,
    sample_weight: None = None,
    zero_division: ZeroDivision = "warn",
    scheme: type[Scheme] | None = None,
) -> Any:
    """The scores of each type and their averages, as a table or a dict of rows."""
    followed = (scheme or _scheme_of(y_true, suffix)) if _is_strict(mode) else None
    scores = _measure(y_true, y_pred, followed, suffix, sample_weight, zero_division)
    columns = {heading: scores[name].details for heading, name in _COLUMNS.items()}
    support = columns["f1-score"]["support"]
    types = {
        label: {heading: details["per_class"][at] for heading, details in columns.items()}
        | {"support": support[at]}
        for at, label in enumerate(columns["f1-score"]["labels"])
    }
    averages = {
        f"{average} avg": {heading: details[average] for heading, details in columns.items()}
        | {"support": sum(support)}
        for average in _AVERAGES
    }
    return types | averages if output_dict else _table([types, averages], digits)


def _table(sections: list[dict[str, dict[str, Any]]], digits: int) -> str:
    width = max(digits, *(len(name) for section in sections for name in section))

    def line(name: str, cells: list[str]) -> str:
        return f"{name:>{width}}  {' '.join(cell.rjust(_COLUMN_WIDTH) for cell in cells)}\n"

    def row(name: str, figures: dict[str, Any]) -> str:
        shares = [f"{figures[heading]:.{digits}f}" for heading in _COLUMNS]
        return line(name, [*shares, str(figures["support"])])

    blocks = ["".join(row(*named) for named in section.items()) for section in sections]
    return "\n".join([line("", [*_COLUMNS, "support"]), *blocks])
