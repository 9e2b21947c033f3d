from typing import Any

from numpy.typing import NDArray

from . import Names

def confusion_matrix(threads: int | None, keywords: dict[str, Any]) -> NDArray[Any]: ...
def curves(
    preset: Names | None, threads: int | None, keywords: dict[str, Any]
) -> list[list[Any]]: ...
