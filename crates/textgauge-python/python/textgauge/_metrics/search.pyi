# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict

SearchOptions = TypedDict("SearchOptions", {
    "max_distance": int,
    "top": int | None,
    "measure": Literal["levenshtein", "osa", "damerau"],
}, total=False)
