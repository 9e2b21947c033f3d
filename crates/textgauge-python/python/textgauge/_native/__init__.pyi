from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

Texts: TypeAlias = str | Iterable[str]
References: TypeAlias = str | Iterable[str | Iterable[str | None] | None]
ReferenceSets: TypeAlias = Iterable[Iterable[str | None]]
Names: TypeAlias = str | Iterable[str]

__version__: str

class ScoreWarning(UserWarning): ...

@final
class Score:
    @property
    def score(self) -> float: ...
    @property
    def metric(self) -> str: ...
    @property
    def higher_is_better(self) -> bool: ...
    @property
    def signature(self) -> str: ...
    @property
    def segments(self) -> int: ...
    @property
    def details(self) -> dict[str, Any]: ...
    @property
    def per_segment(self) -> NDArray[np.float64] | Any: ...
    @property
    def warnings(self) -> list[str]: ...
    def to_dict(self) -> dict[str, Any]: ...
    def __float__(self) -> float: ...
    def __getitem__(self, name: str, /) -> Score: ...

@final
class Scores(Mapping[str, Score]):
    @property
    def score(self) -> float: ...
    @property
    def per_segment(self) -> NDArray[np.float64] | Any: ...
    def to_dict(self) -> dict[str, dict[str, Any]]: ...
    def __float__(self) -> float: ...
    def __getitem__(self, name: str, /) -> Score: ...
    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...

@final
class Scorer:
    def __new__(
        cls,
        metrics: Names | None = None,
        *,
        preset: Names | None = None,
        per_segment: bool = False,
        threads: int | None = None,
        **options: object,
    ) -> Scorer: ...
    @property
    def segments(self) -> int: ...
    def update(
        self,
        hyps: Texts,
        refs: References | None = None,
        *,
        reference_sets: ReferenceSets | None = None,
    ) -> None: ...
    def merge(self, other: Scorer) -> None: ...
    def result(self) -> Any: ...
    def reset(self) -> None: ...

def score(
    hyps: Texts,
    refs: References | None = None,
    metrics: Names | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    threads: int | None = None,
    **options: object,
) -> Scores: ...
def pairwise(
    metric: str,
    hyps: Texts,
    refs: References,
    *,
    score: str | None = None,
    preset: Names | None = None,
    threads: int | None = None,
    **options: object,
) -> NDArray[np.float64]: ...
def score_metric(
    metric: str,
    hyps: Texts,
    refs: References | None,
    reference_sets: ReferenceSets | None,
    preset: Names | None,
    per_segment: bool,
    threads: int | None,
    keywords: dict[str, object],
) -> Score | Scores: ...
def text_metrics() -> list[tuple[str, str, str]]: ...
def options_doc(name: str) -> str: ...
def run_program(arguments: list[str]) -> int: ...
