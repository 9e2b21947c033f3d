from os import PathLike
from typing import Any, Literal, TypedDict, final, type_check_only

from typing_extensions import Unpack

from .._metrics.tfidf import TfidfOptions
from . import Hypotheses, Names, References, ReferenceSets, Texts

@type_check_only
class Fitted(TypedDict):
    documents: int
    terms: int
    hash: str

@type_check_only
class Link(TypedDict):
    hypothesis: int
    reference: int
    stage: Literal["exact", "stem", "synonym", "paraphrase"]

@type_check_only
class Alignment(TypedDict):
    score: float
    hypothesis: list[str]
    reference: list[str]
    links: list[Link]
    chunks: int
    exact: bool

@type_check_only
class Term(TypedDict):
    term: str
    order: int
    count: int
    idf: float
    weight: float

@type_check_only
class Weighing(TypedDict):
    score: float
    hypothesis: list[Term]
    references: list[list[Term]]

def fit(
    metric: str,
    refs: References | None = None,
    *,
    path: str | PathLike[str],
    reference_sets: ReferenceSets | None = None,
    preset: Names | None = None,
    threads: int | None = None,
    **options: object,
) -> Fitted: ...
def explain(
    metric: str, hyps: Hypotheses, refs: References, preset: Names | None, keywords: object
) -> list[Any]: ...
def fit_part(
    metric: str, hyps: Texts, refs: References, preset: Names | None, keywords: dict[str, object]
) -> bytes: ...
def merge_parts(metric: str, parts: list[bytes], all: bool) -> bytes: ...
def ptb_tokenize(captions: Texts) -> list[str]: ...

@final
class TfidfModel:
    @staticmethod
    def fit(
        documents: Texts,
        *,
        preset: Names | None = None,
        threads: int | None = None,
        **options: Unpack[TfidfOptions],
    ) -> TfidfModel: ...
    @staticmethod
    def load(
        path: str | PathLike[str], *, preset: Names | None = None, **options: Unpack[TfidfOptions]
    ) -> TfidfModel: ...
    def save(self, path: str | PathLike[str]) -> None: ...
    def vector(self, text: str) -> dict[str, float]: ...
    def vectors(self, texts: Texts) -> list[dict[str, float]]: ...
    def top_terms(self, text: str, count: int = 10) -> list[tuple[str, float]]: ...
    def similarity(self, a: str, b: str) -> float: ...
