from collections.abc import Mapping
from os import PathLike
from typing import Any, TypeAlias, final

from . import Names, Scores, Texts

Path: TypeAlias = str | PathLike[str]
Keywords: TypeAlias = Mapping[str, object]
# The token, its log10 probability, the length of the n-gram found, and whether it is unknown.
TokenScore: TypeAlias = tuple[str, float, int, bool]

@final
class Ngrams:
    def __new__(cls, pickled: bytes | tuple[Path, str]) -> Ngrams: ...
    @staticmethod
    def train(
        source: Texts | Path,
        is_file: bool,
        format: str | None,
        preset: Names | None,
        threads: int | None,
        keywords: Keywords,
    ) -> tuple[Ngrams, dict[str, Any]]: ...
    @staticmethod
    def load(path: Path, threads: int | None) -> Ngrams: ...
    def save(self, path: Path, threads: int | None) -> None: ...
    def ngram_counts(self) -> list[int]: ...
    def tokenize(self) -> str | None: ...
    def contains(self, word: str) -> bool: ...
    def scores(
        self, lines: Texts, keep: tuple[bool, bool], threads: int | None, keywords: Keywords
    ) -> Scores: ...
    def log10_probabilities(self, lines: Texts, threads: int | None, keywords: Keywords) -> Any: ...
    def keeps(
        self,
        texts: Texts,
        bounds: Mapping[str, float | None],
        threads: int | None,
        keywords: Keywords,
    ) -> list[bool]: ...
    def token_scores(
        self, lines: Texts, threads: int | None, keywords: Keywords
    ) -> list[list[TokenScore]]: ...

def transformer_scores(
    strings: Texts, model: Path, keep: tuple[bool, bool], threads: int | None, keywords: Keywords
) -> Scores: ...
