# Written by `cargo xtask generate`.
from collections.abc import Sequence
from typing import Literal
from typing import TypedDict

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
}, total=False)
