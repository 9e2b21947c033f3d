from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

def read_corpus(
    hypotheses: Sequence[str | PathLike[str]],
    references: Sequence[str | PathLike[str]],
    options: Mapping[str, object],
) -> dict[str, Any]: ...
