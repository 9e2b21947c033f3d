from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar, final

_Triple = TypeVar("_Triple")

@final
class Splitter:
    def __new__(cls, metric: str, preset: str, **options: object) -> Splitter: ...
    def split(self, text: str) -> list[str]: ...

@final
class BleuCounts:
    @property
    def score(self) -> float: ...
    @property
    def details(self) -> dict[str, Any]: ...

@final
class BleuPairs:
    def __new__(cls, preset: str, **options: object) -> BleuPairs: ...
    def score(self, hypothesis: str, references: Iterable[str | None]) -> BleuCounts: ...
    def of_counts(
        self,
        matches: Sequence[int],
        totals: Sequence[int],
        hypothesis_length: int,
        reference_length: int,
    ) -> BleuCounts: ...

@final
class RougePairs(Generic[_Triple]):
    def __new__(
        cls, triple: type[_Triple], preset: str, **options: object
    ) -> RougePairs[_Triple]: ...
    def score(self, hypothesis: str, reference: str) -> dict[str, _Triple]: ...
    def score_best(self, hypothesis: str, references: Iterable[str]) -> dict[str, _Triple]: ...

def align_sentences(
    pairs: Sequence[tuple[Sequence[str], Sequence[str]]],
) -> tuple[list[list[tuple[str, int, int, int, int]]], dict[str, Any]]: ...
def entity_spans(tags: Sequence[str], suffix: bool) -> list[tuple[str, int, int]]: ...
