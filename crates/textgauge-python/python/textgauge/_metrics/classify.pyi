# Written by `cargo xtask generate`.
from collections.abc import Sequence
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

ClassifyOptions = TypedDict("ClassifyOptions", {
    "average": Literal["auto", "binary", "macro", "micro", "weighted", "samples"],
    "positive": object | None,
    "labels": object | Sequence[object] | None,
    "beta": float | None,
    "zero_division": object | None,
    "kappa_weights": Literal["equal", "linear", "quadratic"],
    "kappa_from_matrix": bool,
    "multilabel": bool,
    "nfc": bool,
    "case": Literal["check", "ignore", "keep"],
    "extract": bool,
    "threshold": float | None,
}, total=False)

def classify(
    gold: Rows,
    pred: Rows,
    *,
    weights: Rows | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    average: Literal["auto", "binary", "macro", "micro", "weighted", "samples"] = "auto",
    positive: object | None = None,
    labels: object | Sequence[object] | None = None,
    beta: float | None = None,
    zero_division: object | None = None,
    kappa_weights: Literal["equal", "linear", "quadratic"] = "equal",
    kappa_from_matrix: bool = False,
    multilabel: bool = False,
    nfc: bool = True,
    case: Literal["check", "ignore", "keep"] = "check",
    extract: bool = False,
    threshold: float | None = None,
) -> Scores:
    """Accuracy, precision, recall, F1, MCC and kappa of predicted labels.

    Args:
        gold: Each row's label: a whole number, a boolean or a string. Rows that are lists or
            sets, and a matrix of 0 and 1, are multilabel.
        pred: The predicted labels; with `extract` a model's answers, and with `threshold`
            scores.
        weights: How much each row counts.
        preset: The outside tool to reproduce. Options win over it.
            "sklearn": scikit-learn 1.9.1
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        average: How the classes make one precision, recall and F1. Default: "auto".
            "auto": Binary if the labels are 0/1 or true/false or a positive label is given,
                else macro.
            "binary": The score of the positive class.
            "macro": The mean over classes.
            "micro": One score from the counts of all classes together.
            "weighted": The mean over classes, weighted by how often each is the gold label.
            "samples": The mean over rows, for sets of labels.
        positive: The label of the positive class. Default: None.
        labels: The classes to report and average, in order. By default, those on either side,
            sorted. Default: None.
        beta: Also give `fbeta`, in which recall counts this many times as much as precision.
            Default: None.
        zero_division: What 0/0 counts as: 0, 1, or nan to leave it out of averages. By default
            0, with a warning. Default: None.
        kappa_weights: How kappa weighs a mistake by the distance between its two labels: that
            of their positions in labels, or else that of the numbers. Default: "equal".
            "equal": All mistakes alike.
            "linear": By the distance.
            "quadratic": By the square of the distance.
        kappa_from_matrix: Take kappa from the confusion matrix alone. Rows with a label that is
            not listed then drop out, and the distance of any two labels is that of their
            positions. Default: False.
        multilabel: Each row holds a set of labels. Default: False.
        nfc: Compose labels to Unicode normal form C before comparing them. Default: True.
        case: What it means that two labels differ only in case, or in the spaces or model's
            marks around them. Default: "check".
            "check": An error, if only the predictions have the other spelling.
            "ignore": They are one label, which is shown in lower case.
            "keep": They are two labels.
        extract: Each prediction is a model's answer, and stands for the one gold label that it
            names. An answer that names none or several is wrong. Default: False.
        threshold: The predictions are scores, and those of at least this much stand for the
            positive class, or for their column's label in a set. Default: None.
    """
