from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, final, overload

from numpy.typing import NDArray
from typing_extensions import Unpack

from .._metrics.distance import DistanceOptions
from .._metrics.search import SearchOptions
from . import Names, References, Replacements, Texts

Symbols: TypeAlias = str | Iterable[Hashable]
Step: TypeAlias = tuple[Literal["match", "substitute", "delete", "insert"], Any, Any]
Suggestion: TypeAlias = tuple[str, int, int]
_Keywords: TypeAlias = Mapping[str, object]

class _Edits(TypedDict, total=False):
    max_distance: int | None
    graphemes: bool

class _Weighted(_Edits, total=False):
    weights: Sequence[int]

class _Jaro(TypedDict, total=False):
    min_similarity: float | None
    graphemes: bool

class _Winkler(_Jaro, total=False):
    prefix_weight: float

def levenshtein(a: Symbols, b: Symbols, **options: Unpack[_Weighted]) -> int: ...
def osa(a: Symbols, b: Symbols, **options: Unpack[_Edits]) -> int: ...
def damerau(a: Symbols, b: Symbols, **options: Unpack[_Edits]) -> int: ...
def indel(a: Symbols, b: Symbols, **options: Unpack[_Edits]) -> int: ...
def hamming(a: Symbols, b: Symbols, **options: Unpack[_Edits]) -> int: ...
def lcs_length(a: Symbols, b: Symbols, *, graphemes: bool = False) -> int: ...
def jaro(a: Symbols, b: Symbols, **options: Unpack[_Jaro]) -> float: ...
def jaro_winkler(a: Symbols, b: Symbols, **options: Unpack[_Winkler]) -> float: ...
def similarity(a: Symbols, b: Symbols, **options: Unpack[DistanceOptions]) -> float: ...
def compare_many(
    first: Texts,
    second: Texts,
    threads: int | None,
    keywords: _Keywords,
    *,
    matrix: bool,
    similarity: bool,
) -> NDArray[Any]: ...
def align(
    a: Symbols,
    b: Symbols,
    *,
    measure: Literal["levenshtein", "indel"] = "levenshtein",
    weights: Sequence[int] = ...,
    graphemes: bool = False,
) -> Alignment: ...

@final
class Alignment:
    def __new__(
        cls, distance: int, steps: Sequence[Step], of_transcripts: bool = False
    ) -> Alignment: ...
    @property
    def distance(self) -> int: ...
    @property
    def steps(self) -> list[Step]: ...
    @property
    def edits(self) -> list[Step]: ...
    def __iter__(self) -> Iterator[Step]: ...
    def __len__(self) -> int: ...

@final
class Table:
    def __new__(cls, a: Symbols, b: Symbols, keywords: _Keywords) -> Table: ...
    def sides(self) -> list[list[Hashable]]: ...
    def distance(self) -> int: ...
    def costs(self) -> NDArray[Any]: ...
    def on_path(self) -> NDArray[Any]: ...
    def count(self) -> bytes: ...
    def alignments(self) -> Iterator[Alignment]: ...
    def draw(self) -> str: ...

@final
class Dictionary:
    def __new__(
        cls, entries: Mapping[str, int] | Iterable[str] | Iterable[tuple[str, int]]
    ) -> Dictionary: ...
    @staticmethod
    def load(
        path: str | PathLike[str],
        *,
        entry_field: str | None = None,
        count_field: str | None = None,
        no_counts: bool = False,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        no_header: bool = False,
    ) -> Dictionary: ...
    @property
    def notes(self) -> list[str]: ...
    @overload
    def search(  # type: ignore[overload-overlap]
        self, queries: str, *, threads: int | None = None, **options: Unpack[SearchOptions]
    ) -> list[Suggestion]: ...
    @overload
    def search(
        self, queries: Texts, *, threads: int | None = None, **options: Unpack[SearchOptions]
    ) -> list[list[Suggestion]]: ...
    def __len__(self) -> int: ...

def resegment(
    hyp: Texts, refs: References, *, clean: Names | None = None, replace: Replacements | None = None
) -> list[str]: ...
