"""rouge-score's scorer. The reference comes first."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import textgauge as tg

from .._stand_in import StandIn

__all__ = ["RougeScorer", "Score"]


class Score(NamedTuple):
    """The three figures of one type, from 0 to 1."""

    precision: float
    recall: float
    fmeasure: float


class Tokenizer(Protocol):
    """Anything that cuts a text into tokens."""

    def tokenize(self, text: str, /) -> Iterable[str]: ...


class RougeScorer(StandIn):
    """Scores one summary at a time. `textgauge.rouge` takes a whole corpus, and is faster."""

    _ATTRIBUTES = ("rouge_types", "_stem", "_tokenizer")

    def __init__(
        self,
        rouge_types: Sequence[str],
        use_stemmer: bool = False,
        split_summaries: bool = False,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        if split_summaries:
            raise NotImplementedError(
                "split_summaries is not supported; put one sentence on each line, or use "
                "textgauge.rouge, which finds sentences by itself"
            )
        self.rouge_types = rouge_types
        self._stem, self._tokenizer = use_stemmer, tokenizer

    def score(self, target: str, prediction: str) -> dict[str, Score]:
        """Each type's figures against one reference."""
        return self.score_multi([target], prediction)

    def score_multi(self, targets: Sequence[str], prediction: str) -> dict[str, Score]:
        """Each type's figures against the reference with the highest F-score."""
        if isinstance(targets, str):
            raise TypeError("targets must be a list of strings, not one string")
        types = list(dict.fromkeys(self.rouge_types))
        if self._tokenizer is None:
            scores = tg.rouge(
                [prediction], [targets], preset="rouge-score", types=types, stem=self._stem
            )
            return dict(zip(types, map(_figures, scores.values()), strict=True))

        # That package gives its tokenizer each line for rougeLsum, and else the whole text.
        found: dict[str, Score] = {}
        for by_line in {kind == "rougeLsum" for kind in types}:
            some = [kind for kind in types if (kind == "rougeLsum") == by_line]
            hyp, *refs = _numbered(self._tokenizer, [prediction, *targets], by_line)
            scores = tg.rouge(hyp, [refs], preset="rouge-score", types=some)
            found.update(zip(some, map(_figures, scores.values()), strict=True))
        return {kind: found[kind] for kind in types}


def _figures(score: tg.Score) -> Score:
    details = score.details
    return Score(details["precision"], details["recall"], details["f1"])


def _numbered(tokenizer: Tokenizer, texts: list[str], by_line: bool) -> list[str]:
    """The texts with a number for each token, which no further tokenizing can change."""
    numbers: dict[str, str] = {}

    def number(text: str) -> str:
        tokens = tokenizer.tokenize(text)
        return " ".join(numbers.setdefault(token, str(len(numbers))) for token in tokens)

    pieces = [filter(None, text.split("\n")) if by_line else [text] for text in texts]
    return ["\n".join(map(number, lines)) for lines in pieces]
