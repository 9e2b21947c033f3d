"""Scores a Dask bag or data frame. It needs the extra `textgauge[dask]`."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dask.delayed import delayed

from ._native import Scorer
from ._native import compare as native
from ._native.semantic import fit_part, merge_parts

if TYPE_CHECKING:
    from ._native import Names

__all__ = ["score"]

# How many tables one task merges, which bounds a worker's memory.
_FAN_IN = 8


def score(
    collection: Any,
    metrics: Names | None = None,
    *,
    hyp: str = "hyp",
    ref: str | Sequence[str] = "ref",
    preset: Names | None = None,
    clean: Names | None = None,
    **options: object,
) -> Any:
    """A delayed result with the same bits as one call on all segments; `compute()` gives it.

    Metrics, preset, cleaning and options are as in `Scorer`. CIDEr and TF-IDF without a table are
    first fitted on all partitions.

    Args:
        collection: A data frame, or a bag of dicts or of `(hypothesis, references)` pairs.
        hyp: The column or key of the hypothesis.
        ref: That of the references, or a list of columns or keys with one reference each.
    """
    plan = native.plan(metrics, preset, {**options, "clean": clean})
    parts = [delayed(_segments)(partition, hyp, ref) for partition in collection.to_delayed()]
    tables = {
        name: _table(
            name, [delayed(_count)(part, name, preset, {**own, "clean": clean}) for part in parts]
        )
        for name, own, needs_fit in plan
        if needs_fit
    }
    by_metric = {name: own for name, own, _ in plan}
    shards = [
        delayed(_statistics)(part, number, preset, clean, by_metric, tables)
        for number, part in enumerate(parts)
    ]
    return delayed(native.merge_bytes)(shards)


def _segments(partition: Any, hyp: str, ref: str | Sequence[str]) -> tuple[list[Any], list[Any]]:
    if hasattr(partition, "columns"):
        refs = partition[ref] if isinstance(ref, str) else partition[list(ref)].to_numpy(object)
        if isinstance(ref, str):
            _refuse_printed_lists(partition[hyp].tolist(), refs.tolist(), ref)
        return partition[hyp].tolist(), refs.tolist()

    def pair(item: Any) -> Sequence[Any]:
        if isinstance(item, Mapping):
            return item[hyp], item[ref] if isinstance(ref, str) else [item[key] for key in ref]
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise TypeError(f"an item is a dict or (hypothesis, references), not {item!r:.80}")
        return item

    pairs = [pair(item) for item in partition]
    return [hyp for hyp, _ in pairs], [refs for _, refs in pairs]


def _refuse_printed_lists(hyps: list[Any], refs: list[Any], column: str) -> None:
    def is_printed(text: object) -> bool:
        return isinstance(text, str) and text.startswith(("['", '["')) and text.endswith("]")

    if any(map(is_printed, refs)) and not any(map(is_printed, hyps)):
        raise ValueError(
            f"the column {column!r} holds lists that were turned into strings, as Dask does unless "
            'the frame is made after dask.config.set({"dataframe.convert-string": False})'
        )


def _count(
    part: tuple[list[Any], list[Any]], metric: str, preset: Names | None, options: dict[str, object]
) -> bytes:
    return fit_part(metric, *part, preset, options)


def _table(metric: str, counts: list[Any]) -> Any:
    while len(counts) > _FAN_IN:
        groups = [counts[at : at + _FAN_IN] for at in range(0, len(counts), _FAN_IN)]
        counts = [delayed(merge_parts)(metric, group, False) for group in groups]
    return delayed(merge_parts)(metric, counts, True)


def _statistics(
    part: tuple[list[Any], list[Any]],
    number: int,
    preset: Names | None,
    clean: Names | None,
    by_metric: dict[str, Any],
    tables: dict[str, bytes],
) -> bytes:
    """A partition's sums. Unlike a pickled Scorer, they are scored without the metric's files."""
    options = dict(by_metric)
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            Path(folder, name).write_bytes(table)
            fitted = {"table": Path(folder, name), "may_be_idle": ["fit_on"]}
            options[name] = {**options[name], **fitted}
        # Dask runs the partitions side by side.
        scorer = Scorer(list(options), preset=preset, clean=clean, threads=1, **options)
        try:
            scorer.update(*part)
        except (TypeError, ValueError) as error:
            raise type(error)(f"in partition {number}, {error}") from None
    return native.stats_bytes(scorer, f"partition {number}")
