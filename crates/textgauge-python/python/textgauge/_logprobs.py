"""Log probabilities and masks from lists, arrays and tensors, as one flat array each."""

from __future__ import annotations

from ._native import rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import numpy as np
    from numpy.typing import NDArray

    Flat = tuple[NDArray[np.float64], NDArray[np.bool_], list[int]]


class Masked:
    """Log probabilities, and in the same shape 1 for each that counts and 0 for padding."""

    def __init__(self, logprobs: Any, mask: Any) -> None:
        self.logprobs = logprobs
        self.mask = mask


def flatten(given: Masked, name: str) -> Flat:
    """All values, whether each counts, and where each text's end."""
    from itertools import accumulate

    mask = given.mask
    values, counted, lengths = _join(given.logprobs, name)
    if mask is not None:
        flags, _, mask_lengths = _join(mask, "mask")
        if mask_lengths != lengths:
            raise ValueError("mask has another shape than logprobs; was only one of them shifted?")
        if not ((flags == 0) | (flags == 1)).all():
            raise ValueError("mask holds other values than 0 and 1; try mask=labels != -100")
        counted &= flags == 1
    return values, counted, list(accumulate(lengths))


def _join(given: Any, name: str) -> Flat:
    import numpy as np

    given = _untensor(given)
    if isinstance(given, np.ndarray) and given.dtype.kind in "biuf":
        if given.ndim not in (1, 2):
            raise ValueError(
                f"{name} has {given.ndim} dimensions; give one row for each text, with only the "
                "value of the text's own token at each position"
            )
        lengths = [given.shape[-1]] * (len(given) if given.ndim == 2 else 1)
        values = np.ascontiguousarray(np.ma.getdata(given), np.float64)
        return values.reshape(-1), ~np.ma.getmaskarray(given).reshape(-1), lengths

    texts = rows(given, name)
    if texts and (texts[0] is None or np.ndim(_untensor(texts[0])) == 0):
        texts = [texts]
    found = [_row(text, f"{name}[{index}]") for index, text in enumerate(texts)]
    return (
        np.concatenate([np.zeros(0), *(values for values, _ in found)]),
        np.concatenate([np.zeros(0, bool), *(counted for _, counted in found)]),
        [len(values) for values, _ in found],
    )


def _row(text: Any, place: str) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    import numpy as np

    text = _untensor(text)
    try:
        # None becomes NaN, which is refused later unless it does not count.
        values = np.asarray(text, np.float64)
    except (TypeError, ValueError):
        values = None
    if values is None or values.ndim != 1:
        raise TypeError(f"{place} is {text!r:.60}, not a list of numbers")
    counted = ~np.ma.getmaskarray(text if isinstance(text, np.ndarray) else values)
    # A first token has no context, and so no probability.
    if len(values) and np.isnan(values[0]) and next(iter(text)) is None:
        counted[0] = False
    return values, counted


def _untensor(values: Any) -> Any:
    """A PyTorch tensor, of any device and precision, as an array."""
    return values.detach().cpu().double().numpy() if hasattr(values, "detach") else values
