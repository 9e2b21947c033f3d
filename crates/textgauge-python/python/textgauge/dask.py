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
    from ._native import Names, Replacements

__all__ = ["score"]

# How many tables one task merges, which bounds a worker's memory.
_FAN_IN = 8


def score(
    collection: Any,
    metrics: Names | None = None,
    *,
    hyp: str = "hyp",
    ref: str | Sequence[str] = "ref",
    sources: str | None = None,
    preset: Names | None = None,
    clean: Names | None = None,
    replace: Replacements | None = None,
    **options: object,
) -> Any:
    """A delayed result with the same bits as one call on all segments; `compute()` gives it.

    Metrics, preset, cleaning and options are as in `Scorer`. CIDEr and TF-IDF without a table are
    first fitted on all partitions.

    Args:
        collection: A data frame, or a bag of dicts or of `(hypothesis, references)` pairs.
        hyp: The column or key of the hypothesis.
        ref: That of the references, or a list of columns or keys with one reference each.
        sources: That of the source, for a metric that takes one. Pairs then have a third item.
    """
    cleaning = {"clean": clean, "replace": replace}
    plan = native.plan(metrics, preset, {**options, **cleaning})
    parts = [delayed(_segments)(part, hyp, ref, sources) for part in collection.to_delayed()]
    tables = {
        name: _table(
            name, [delayed(_count)(part, name, preset, {**own, **cleaning}) for part in parts]
        )
        for name, own, needs_fit in plan
        if needs_fit
    }
    by_metric = {name: own for name, own, _ in plan}
    shards = [
        delayed(_statistics)(part, number, preset, cleaning, by_metric, tables)
        for number, part in enumerate(parts)
    ]
    return delayed(native.merge_bytes)(shards)


def _segments(
    partition: Any, hyp: str, ref: str | Sequence[str], source: str | None
) -> dict[str, Any]:
    """A partition's texts, as the arguments of `Scorer.update`."""
    if hasattr(partition, "columns"):
        hyps = partition[hyp].tolist()
        refs = partition[ref] if isinstance(ref, str) else partition[list(ref)].to_numpy(object)
        if isinstance(ref, str) and native.has_printed_lists(hyps, refs):
            raise ValueError(
                f"the column {ref!r} holds lists that were turned into strings, as Dask does "
                "unless the frame is made after "
                'dask.config.set({"dataframe.convert-string": False})'
            )
        sources = partition[source].tolist() if source else None
        return {"hyps": hyps, "refs": refs.tolist(), "sources": sources}

    names = ["hyps", "refs", "sources"] if source else ["hyps", "refs"]

    def texts(item: Any) -> Sequence[Any]:
        if isinstance(item, Mapping):
            refs = item[ref] if isinstance(ref, str) else [item[key] for key in ref]
            return (item[hyp], refs, item[source]) if source else (item[hyp], refs)
        if not isinstance(item, tuple | list) or len(item) != len(names):
            shape = "hypothesis, references, source" if source else "hypothesis, references"
            raise TypeError(f"an item is a dict or ({shape}), not {item!r:.80}")
        return item

    rows = [texts(item) for item in partition]
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def _count(
    part: dict[str, Any], metric: str, preset: Names | None, options: dict[str, object]
) -> bytes:
    return fit_part(metric, part["hyps"], part["refs"], preset, options)


def _table(metric: str, counts: list[Any]) -> Any:
    while len(counts) > _FAN_IN:
        groups = [counts[at : at + _FAN_IN] for at in range(0, len(counts), _FAN_IN)]
        counts = [delayed(merge_parts)(metric, group, False) for group in groups]
    return delayed(merge_parts)(metric, counts, True)


def _statistics(
    part: dict[str, Any],
    number: int,
    preset: Names | None,
    cleaning: dict[str, Any],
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
        scorer = Scorer(list(options), preset=preset, threads=1, **cleaning, **options)
        try:
            scorer.update(**part)
        except (TypeError, ValueError) as error:
            raise type(error)(f"in partition {number}, {error}") from None
    return native.stats_bytes(scorer, f"partition {number}")
