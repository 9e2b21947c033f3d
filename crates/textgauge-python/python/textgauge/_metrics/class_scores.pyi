# Written by `cargo xtask generate`.
from collections.abc import Sequence
from typing import Literal
from typing import TypedDict

ClassScoresOptions = TypedDict("ClassScoresOptions", {
    "measures": Literal["roc_auc", "average_precision", "best_f1", "log_loss", "top_k_accuracy"] | Sequence[Literal["roc_auc", "average_precision", "best_f1", "log_loss", "top_k_accuracy"]] | None,
    "average": Literal["auto", "binary", "macro", "micro", "weighted", "samples"],
    "positive": object | None,
    "labels": object | Sequence[object] | None,
    "multi_class": Literal["ovr", "ovo"],
    "max_fpr": float | None,
    "top_k": int,
    "ties": Literal["share", "last"],
    "epsilon": float,
    "assume_positive": bool,
    "require_probabilities": bool,
    "multilabel": bool,
}, total=False)
