"""Edit distances, alignments and dictionary search."""

from __future__ import annotations

from ._docs import documents_options
from ._native import edit as _edit
from ._native.edit import (
    Alignment,
    Dictionary,
    align,
    damerau,
    hamming,
    indel,
    jaro,
    jaro_winkler,
    lcs_length,
    levenshtein,
    osa,
    resegment,
    similarity,
)
from ._native.semantic import explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._metrics.distance import DistanceOptions
    from ._native import Names, References, Texts
    from ._native.edit import Symbols

__all__ = [
    "Alignment",
    "CostTable",
    "Dictionary",
    "align",
    "align_transcripts",
    "damerau",
    "distance_matrix",
    "distances",
    "hamming",
    "indel",
    "jaro",
    "jaro_winkler",
    "lcs_length",
    "levenshtein",
    "osa",
    "resegment",
    "similarities",
    "similarity",
    "similarity_matrix",
]


class CostTable:
    """The cost of turning each prefix of `a` into each prefix of `b`, and every cheapest path.

    It takes the options of `align`. Printing it draws it, with those paths in brackets.

    >>> table = CostTable("ab", "ba")
    >>> table.distance, table.count, len(list(table.alignments()))
    (2, 3, 3)
    """

    __slots__ = ("_options", "_table")

    def __init__(self, a: Symbols, b: Symbols, **options: Unpack[DistanceOptions]) -> None:
        self.__setstate__((a, b, options))

    def __getstate__(self) -> tuple[Symbols, Symbols, DistanceOptions]:
        a, b = self._table.sides()
        return a, b, self._options

    def __setstate__(self, given: tuple[Symbols, Symbols, DistanceOptions]) -> None:
        self._table, self._options = _edit.Table(*given), given[2]

    @property
    def distance(self) -> int:
        """The last cell."""
        return self._table.distance()

    @property
    def costs(self) -> NDArray[np.uint32]:
        """The cells: len(a) + 1 rows of len(b) + 1."""
        return self._table.costs()

    @property
    def on_path(self) -> NDArray[np.bool_]:
        """For each cell, whether a cheapest alignment passes through it."""
        return self._table.on_path()

    @property
    def count(self) -> int:
        """The number of cheapest alignments, which can grow exponentially with the lengths."""
        return int.from_bytes(self._table.count(), "little")

    def alignments(self) -> Iterator[Alignment]:
        """Every cheapest alignment, each made only when it is asked for."""
        return self._table.alignments()

    def __repr__(self) -> str:
        return f"<textgauge.CostTable of distance {self.distance}>"

    def __str__(self) -> str:
        return self._table.draw().rstrip()


def align_transcripts(
    hyps: Texts,
    refs: References,
    *,
    metric: Literal["wer", "cer"] = "wer",
    preset: Names | None = None,
    **options: object,
) -> list[Alignment]:
    """For each segment, the alignment from which `wer` or `cer` takes its counts.

    It takes that function's options. Each step is (op, reference token, hypothesis token).

    >>> align_transcripts("a cat", "the cat")[0].edits
    [('substitute', 'the', 'a')]
    """
    if metric not in ("wer", "cer"):
        raise ValueError(f'metric is "{metric}", not "wer" or "cer"')
    return explain(metric, hyps, refs, preset, options)


@documents_options("distance")
def distances(
    sources: Texts,
    targets: Texts,
    *,
    threads: int | None = None,
    **options: Unpack[DistanceOptions],
) -> NDArray[np.uint32]:
    """The distance of each source to the target in the same position."""
    return _edit.compare_many(sources, targets, threads, options, matrix=False, similarity=False)


@documents_options("distance")
def similarities(
    sources: Texts,
    targets: Texts,
    *,
    threads: int | None = None,
    **options: Unpack[DistanceOptions],
) -> NDArray[np.float64]:
    """The `similarity` of each source to the target in the same position."""
    return _edit.compare_many(sources, targets, threads, options, matrix=False, similarity=True)


@documents_options("distance")
def distance_matrix(
    queries: Texts,
    choices: Texts,
    *,
    threads: int | None = None,
    **options: Unpack[DistanceOptions],
) -> NDArray[np.uint32]:
    """The distance of each query to each choice, with one row per query."""
    return _edit.compare_many(queries, choices, threads, options, matrix=True, similarity=False)


@documents_options("distance")
def similarity_matrix(
    queries: Texts,
    choices: Texts,
    *,
    threads: int | None = None,
    **options: Unpack[DistanceOptions],
) -> NDArray[np.float64]:
    """The `similarity` of each query to each choice, with one row per query."""
    return _edit.compare_many(queries, choices, threads, options, matrix=True, similarity=True)
