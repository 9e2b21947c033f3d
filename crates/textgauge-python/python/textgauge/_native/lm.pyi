from collections.abc import Mapping
from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from . import Names, Scores, Texts

Path: TypeAlias = str | PathLike[str]
Keywords: TypeAlias = Mapping[str, object]
# The token, its log10 probability, the length of the n-gram found, and whether it is unknown.
TokenScore: TypeAlias = tuple[str, float, int, bool]

@final
class Ngrams:
    def __new__(cls, arpa: bytes) -> Ngrams: ...
    @staticmethod
    def train(
        source: Texts | Path,
        is_file: bool,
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
    def token_scores(
        self, lines: Texts, threads: int | None, keywords: Keywords
    ) -> list[list[TokenScore]]: ...

@final
class LogprobSums:
    def __new__(cls, format: int, state: str, revision: int = 1) -> LogprobSums: ...
    @staticmethod
    def empty(keep: tuple[bool, bool], keywords: Keywords) -> LogprobSums: ...
    def add(
        self,
        logprobs: NDArray[np.float64],
        mask: NDArray[np.bool_],
        lengths: list[int],
        strings: Texts | None,
    ) -> None: ...
    def merge(self, later: LogprobSums) -> None: ...
    def segments(self) -> int: ...
    def scores(self) -> Scores: ...

def logprob_file(
    path: Path,
    field: str | None,
    text_field: str | None,
    keep: tuple[bool, bool],
    keywords: Keywords,
) -> Scores: ...
