# Written by `cargo xtask generate`.
from collections.abc import Sequence
from typing import Literal
from typing import TypedDict

DistanceOptions = TypedDict("DistanceOptions", {
    "measure": Literal["levenshtein", "osa", "damerau", "indel", "lcs", "hamming", "jaro", "jaro-winkler"],
    "weights": int | Sequence[int],
    "max_distance": int | None,
    "min_similarity": float | None,
    "graphemes": bool,
    "prefix_weight": float,
}, total=False)
