"""Labels and numbers from columns, tables and tensors, as lists and contiguous arrays."""

from __future__ import annotations

from ._native import rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import NDArray

    from ._logprobs import Flat

    # A list, an array, or the codes and the distinct values of a column.
    Labels = list[Any] | NDArray[Any] | tuple[NDArray[Any], list[Any]]


def labels(values: Any, name: str) -> Labels:
    """The labels of each row. An array of numbers is not copied unless it is scattered."""
    if type(values) is list or not (hasattr(values, "__array__") or hasattr(values, "toarray")):
        return rows(values, name)
    import numpy as np

    dtype = getattr(values, "dtype", None)
    if hasattr(values, "factorize") and not isinstance(dtype, np.dtype):
        # A column that pandas stores in its own way has no Python object for each row.
        codes, distinct = values.factorize()
        return np.ascontiguousarray(codes, np.int64), distinct.tolist()
    array = _array(values, name)
    if array.dtype.kind in "biuf" or (array.dtype.kind == "U" and array.ndim == 1):
        return _contiguous(array)
    return list(array.tolist())


def numbers(values: Any, name: str) -> NDArray[Any]:
    """One number or several for each row, of their own type. A missing one is NaN."""
    import numpy as np

    if not (hasattr(values, "__array__") or hasattr(values, "toarray")):
        values = rows(values, name)
    try:
        array = _array(values, name)
        if array.dtype.kind in "biuf":
            return _contiguous(array)
    except ValueError:
        if not isinstance(values, list):
            raise
    found: list[NDArray[np.float64]] = []
    for index, row in enumerate(values if isinstance(values, list) else array.tolist()):
        try:
            found.append(np.asarray(None if type(row).__name__ == "NAType" else row, np.float64))
        except (TypeError, ValueError):
            raise ValueError(
                f"segment at index {index}: {name}: {row!r:.60} is no number"
            ) from None
        if found[-1].shape != found[0].shape:
            raise ValueError(
                f"segment at index {index}: {name}: it has another length than the first"
            )
    return _contiguous(_array(found, name))


def scores(table: Any, name: str) -> tuple[NDArray[Any], list[str]]:
    """The numbers of a column or a table, and the names that someone gave to its columns."""
    names = getattr(table, "column_names", getattr(table, "columns", ()))
    is_unnamed = type(names).__name__ == "RangeIndex"
    return numbers(table, name), [] if is_unnamed else [str(column) for column in names]


def weights(values: Any, name: str) -> NDArray[Any]:
    """The weight of each row."""
    return numbers(values, name).astype("f8", copy=False)


def answers(values: list[Any], name: str) -> list[str]:
    """Each answer as a text. A list or a dict is its JSON, and a missing answer is empty."""
    import json

    def plain(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        if isinstance(value, (set, frozenset)):
            return list(value)
        raise TypeError(f"{name} holds a {type(value).__name__}; give texts, lists or dicts")

    encode = json.JSONEncoder(ensure_ascii=False, default=plain).encode

    def text(row: Any) -> str:
        if isinstance(row, str):
            return row
        is_nan = isinstance(row, float) and str(row) == "nan"
        return "" if row is None or is_nan or type(row).__name__ == "NAType" else encode(row)

    return [text(row) for row in values]


def log_probabilities(values: Any, name: str) -> Flat:
    """All values, whether each counts, and where each text's end."""
    from ._logprobs import Masked, flatten

    return flatten(values if isinstance(values, Masked) else Masked(values, None), name)


def _array(values: Any, name: str) -> NDArray[Any]:
    import numpy as np

    if type(values) is not np.ndarray:
        if hasattr(values, "detach"):
            values = values.detach().cpu()
            values = values.float() if "bfloat" in str(values.dtype) else values
        elif hasattr(values, "toarray"):
            values = values.toarray()
        elif hasattr(values, "mask") and isinstance(values, np.ndarray):
            # Masked values become None, which is missing.
            values = values.tolist()
    array: NDArray[Any] = np.asarray(values)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} has {array.ndim} dimensions; give a column or a matrix")
    return array[:, 0] if array.shape[1:] == (1,) else array


def _contiguous(array: NDArray[Any]) -> NDArray[Any]:
    import numpy as np

    dtype, flags = array.dtype, array.flags
    if dtype.char in "eg":
        return np.ascontiguousarray(array, np.float32 if dtype.char == "e" else np.float64)
    if flags.c_contiguous and flags.aligned and dtype.isnative:
        return array
    return np.array(array, dtype.newbyteorder("="), order="C")
