# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict

EntitiesOptions = TypedDict("EntitiesOptions", {
    "scheme": Literal["lenient", "iob1", "iob2", "ioe1", "ioe2", "iobes", "bilou"],
    "average": Literal["micro", "macro", "weighted"],
    "types": str | PathLike[str] | Sequence[str | PathLike[str]] | None,
    "zero_division": object | None,
    "suffix": bool,
}, total=False)
