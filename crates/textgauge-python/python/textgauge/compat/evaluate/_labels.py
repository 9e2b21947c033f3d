"""evaluate's metrics of labels and tags."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

import textgauge as tg

from ..seqeval import scheme as schemes
from ..seqeval.metrics import accuracy_score, classification_report

Weights = Sequence[float] | None


def _classify(predictions: list[Any], references: list[Any], **options: Any) -> tg.Scores:
    """Rows that are lists hold a 0 or a 1 for each label."""
    gold, predicted = (np.asarray(rows) for rows in (references, predictions))
    # These would concern kappa and the other scores that come along unasked.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", tg.UndefinedScoreWarning)
        return tg.classify(gold, predicted, preset="sklearn", **options)


def _of_all_rows(
    name: str, predictions: list[Any], references: list[Any], weights: Weights
) -> tg.Score:
    options = {"weights": weights, "average": "macro", "zero_division": 0}
    return _classify(predictions, references, **options)[name]


def accuracy(
    predictions: list[Any],
    references: list[Any],
    normalize: bool = True,
    sample_weight: Weights = None,
) -> dict[str, float]:
    score = _of_all_rows("accuracy", predictions, references, sample_weight)
    return {"accuracy": score.score if normalize else float(score.details["correct"])}


def matthews_correlation(
    predictions: list[int], references: list[int], sample_weight: Weights = None
) -> dict[str, float]:
    score = _of_all_rows("mcc", predictions, references, sample_weight)
    return {"matthews_correlation": score.score}


def of_classes(
    name: str,
    predictions: list[Any],
    references: list[Any],
    labels: Sequence[int] | None = None,
    pos_label: int = 1,
    average: str | None = "binary",
    sample_weight: Weights = None,
    zero_division: str | float = "warn",
) -> dict[str, Any]:
    """Precision, recall or F1. As in scikit-learn, the average picks `pos_label` or `labels`."""
    classes = {"positive": pos_label} if average == "binary" else {"labels": labels}
    score = _classify(
        predictions,
        references,
        average=average or "macro",
        weights=sample_weight,
        zero_division=None if zero_division == "warn" else zero_division,
        **classes,
    )[name]
    per_class = score.details.get("per_class", [])
    return {name: np.array(per_class) if average is None and len(per_class) > 1 else score.score}


def seqeval(
    predictions: list[list[str]],
    references: list[list[str]],
    suffix: bool = False,
    scheme: str | None = None,
    mode: str | None = None,
    sample_weight: None = None,
    zero_division: str | int = "warn",
) -> dict[str, Any]:
    if scheme is not None and scheme not in schemes.__all__:
        raise ValueError(f"scheme is {scheme!r}, not one of {', '.join(schemes.__all__)}")
    report = classification_report(
        references,
        predictions,
        suffix=suffix,
        output_dict=True,
        mode=mode,
        sample_weight=sample_weight,
        zero_division=zero_division,
        scheme=getattr(schemes, scheme) if scheme else None,
    )
    overall = report.pop("micro avg")
    del report["macro avg"], report["weighted avg"]
    keys = {"precision": "precision", "recall": "recall", "f1": "f1-score"}
    by_type = {
        name: {key: row[column] for key, column in keys.items()} | {"number": row["support"]}
        for name, row in report.items()
    }
    return {
        **by_type,
        **{f"overall_{key}": overall[column] for key, column in keys.items()},
        "overall_accuracy": accuracy_score(references, predictions),
    }
