"""Scores a Dask bag or data frame. It needs the extra `textgauge[dask]`."""

from __future__ import annotations

import math
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID, uuid4

from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph

from ._native import Scorer
from ._native import compare as native
from ._native.semantic import fit_part, merge_parts

if TYPE_CHECKING:
    from ._native import Names, Replacements

__all__ = ["score"]

_Key = tuple[str, int]

# The partitions' counts are merged in this many groups, and then the groups' sums. So no task
# holds all counts, and more partitions add no round of merging.
_GROUPS = 8

# Held while a scorer is built, so that a worker's threads do not each load the tables.
_BUILDING = threading.Lock()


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
    graph = _Graph(collection.to_delayed())
    read = partial(_segments, hyp=hyp, ref=ref, source=sources)
    parts = [graph.add("segments", read, partition.key) for partition in graph.partitions]
    tables = {
        name: _table(graph, parts, name, preset, {**own, **cleaning})
        for name, own, needs_fit in plan
        if needs_fit
    }
    by_metric = {name: own for name, own, _ in plan}
    make_setup = partial(_Setup, preset, cleaning, by_metric, list(tables))
    setup = graph.add("setup", make_setup, list(tables.values()))
    shards = [
        graph.add("statistics", partial(_statistics, number), part, setup)
        for number, part in enumerate(parts)
    ]
    return graph.delayed(graph.add("score", native.merge_bytes, shards))


class _Graph:
    """Tasks in one layer. `dask.delayed` makes a layer of each, which costs more than the task."""

    def __init__(self, partitions: list[Delayed]) -> None:
        self.partitions = partitions
        self.token = uuid4().hex
        self.tasks: dict[Any, Any] = {}

    def add(self, name: str, function: Callable[..., object], *inputs: object) -> _Key:
        """Adds a task, whose `inputs` are keys or lists of keys, and gives its key."""
        key = (f"{name}-{self.token}", len(self.tasks))
        self.tasks[key] = (function, *inputs)
        return key

    def delayed(self, key: _Key) -> Delayed:
        graph = HighLevelGraph.from_collections(self.token, self.tasks, self.partitions)
        return Delayed(key, graph, layer=self.token)


@dataclass(frozen=True)
class _Setup:
    """What a scorer is built from. A worker that gets it again knows it by `run` alone."""

    preset: Names | None = field(compare=False)
    cleaning: dict[str, Any] = field(compare=False)
    by_metric: dict[str, Any] = field(compare=False)
    fitted_metrics: list[str] = field(compare=False)
    tables: list[bytes] = field(compare=False, repr=False)
    run: UUID = field(default_factory=uuid4)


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
    metric: str, preset: Names | None, options: dict[str, object], part: dict[str, Any]
) -> bytes:
    return fit_part(metric, part["hyps"], part["refs"], preset, options)


def _table(
    graph: _Graph, parts: list[_Key], metric: str, preset: Names | None, options: dict[str, object]
) -> _Key:
    """Adds the tasks that fit a metric, of which the last gives the content of a table's file."""
    count = partial(_count, metric, preset, options)
    counts = [graph.add("count", count, part) for part in parts]
    if len(counts) > _GROUPS:
        merge = partial(merge_parts, metric, all=False)
        size = math.ceil(len(counts) / _GROUPS)
        groups = [counts[at : at + size] for at in range(0, len(counts), size)]
        counts = [graph.add("merge", merge, group) for group in groups]
    return graph.add("table", partial(merge_parts, metric, all=True), counts)


@lru_cache(maxsize=2)
def _scorer(setup: _Setup) -> Scorer:
    """Built once in each process, since loading a table takes longer than scoring a partition."""
    options = dict(setup.by_metric)
    with tempfile.TemporaryDirectory() as folder:
        for name, table in zip(setup.fitted_metrics, setup.tables, strict=True):
            Path(folder, name).write_bytes(table)
            fitted = {"table": Path(folder, name), "may_be_idle": ["fit_on"]}
            options[name] = {**options[name], **fitted}
        # Dask runs the partitions side by side.
        return Scorer(list(options), preset=setup.preset, threads=1, **setup.cleaning, **options)


def _statistics(number: int, part: dict[str, Any], setup: _Setup) -> bytes:
    """A partition's sums. Unlike a pickled Scorer, they are scored without the metric's files."""
    with _BUILDING:
        scorer = _scorer(setup)._fresh()
    try:
        scorer.update(**part)
    except (TypeError, ValueError) as error:
        raise type(error)(f"in partition {number}, {error}") from None
    return native.stats_bytes(scorer, f"partition {number}")
