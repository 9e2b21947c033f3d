# Written by `cargo xtask generate`.
from collections.abc import Sequence
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

ClassScoresOptions = TypedDict("ClassScoresOptions", {
    "measures": Literal["roc_auc", "average_precision", "best_f1", "log_loss", "top_k_accuracy", "brier_score", "calibration_error"] | Sequence[Literal["roc_auc", "average_precision", "best_f1", "log_loss", "top_k_accuracy", "brier_score", "calibration_error"]] | None,
    "average": Literal["auto", "binary", "macro", "micro", "weighted", "samples"],
    "positive": object | None,
    "labels": object | Sequence[object] | None,
    "multi_class": Literal["ovr", "ovo"],
    "max_fpr": float | None,
    "top_k": int,
    "ties": Literal["share", "last"],
    "epsilon": float,
    "bins": int,
    "assume_positive": bool,
    "require_probabilities": bool,
    "multilabel": bool,
}, total=False)

def class_scores(
    gold: Rows,
    scores: Rows,
    *,
    weights: Rows | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    measures: Literal["roc_auc", "average_precision", "best_f1", "log_loss", "top_k_accuracy", "brier_score", "calibration_error"] | Sequence[Literal["roc_auc", "average_precision", "best_f1", "log_loss", "top_k_accuracy", "brier_score", "calibration_error"]] | None = None,
    average: Literal["auto", "binary", "macro", "micro", "weighted", "samples"] = "auto",
    positive: object | None = None,
    labels: object | Sequence[object] | None = None,
    multi_class: Literal["ovr", "ovo"] = "ovr",
    max_fpr: float | None = None,
    top_k: int = 2,
    ties: Literal["share", "last"] = "share",
    epsilon: float = 2.220446049250313e-16,
    bins: int = 15,
    assume_positive: bool = False,
    require_probabilities: bool = False,
    multilabel: bool = False,
) -> Scores:
    """ROC-AUC, average precision, the best F1, log loss, calibration and more of a classifier's
    scores.

    Args:
        gold: Each row's label: a whole number, a boolean or a string. Rows that are lists or
            sets, and a matrix of 0 and 1, are multilabel.
        scores: For each row the score of the positive class, or one for each class. Columns
            follow the sorted gold labels, unless `labels` or the names of a table's columns say
            otherwise.
        weights: How much each row counts.
        preset: The outside tool to reproduce. Options win over it.
            "sklearn": scikit-learn 1.9.1
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        measures: The scores to give. By default all that suit the input, but for brier_score
            and calibration_error. Default: None.
            "roc_auc": The area under the ROC curve.
            "average_precision": The precision at each threshold, weighted by the gain in
                recall.
            "best_f1": The highest F1 of any threshold, which its details give.
            "log_loss": The mean negative natural logarithm of the gold class's probability.
            "top_k_accuracy": The share of rows whose gold class is among the k highest scores.
            "brier_score": The mean squared error of the probabilities.
            "calibration_error": The mean gap between confidence and accuracy (ECE). Its details
                hold the table of bins.
        average: How the classes make one ROC-AUC, average precision and best F1. Default:
            "auto".
            "auto": Binary if the labels are 0/1 or true/false or a positive label is given,
                else macro.
            "binary": The score of the positive class.
            "macro": The mean over classes.
            "micro": One score from the counts of all classes together.
            "weighted": The mean over classes, weighted by how often each is the gold label.
            "samples": The mean over rows, for sets of labels.
        positive: The label of the positive class. Default: None.
        labels: The class of each column of scores. By default, the gold labels, sorted.
            Default: None.
        multi_class: Whom each class is ranked against in ROC-AUC. Default: "ovr".
            "ovr": All other classes together: one-vs-rest.
            "ovo": Each other class in turn: one-vs-one.
        max_fpr: End the ROC curve at this false positive rate, and rescale its area so that
            chance is 0.5. Default: None.
        top_k: How many of the highest scores count in top-k accuracy. Default: 2.
        ties: Who wins a tie for the last place in top-k accuracy. Default: "share".
            "share": The tied classes share the places, so the order of the columns does not
                matter.
            "last": The later column.
        epsilon: Log loss keeps probabilities this far from 0 and 1. If unset, the precision of
            their type. Default: 2.220446049250313e-16.
        bins: Into how many ranges of equal width calibration_error sorts the confidences.
            Default: 15.
        assume_positive: With two labels other than 0 and 1 and no positive label, take the
            greater one. Default: False.
        require_probabilities: Refuse a ROC-AUC over several columns unless each row adds up to
            1. Default: False.
        multilabel: Each row holds a set of gold labels. Default: False.
    """
