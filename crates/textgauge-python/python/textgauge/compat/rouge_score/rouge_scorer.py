"""rouge-score's scorer. The reference comes first."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

from textgauge._native.compat import BuiltMetric, rouge_triples

from .._stand_in import StandIn
from .._tokens import numbering
from . import scoring, tokenizers
from .scoring import Score

__all__ = ["RougeScorer", "Score", "scoring", "tokenizers"]


class Tokenizer(Protocol):
    """Anything that cuts a text into tokens."""

    def tokenize(self, text: str, /) -> Iterable[str]: ...


@lru_cache(maxsize=32)
def _rouge(stem: bool, *types: str) -> BuiltMetric:
    """The metric, built once for a loop of calls."""
    return BuiltMetric("rouge", "rouge-score", types=list(dict.fromkeys(types)), stem=stem)


class RougeScorer(StandIn, scoring.BaseScorer):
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
        self._stem = bool(use_stemmer)
        self._tokenizer = tokenizer

    def score(self, target: str, prediction: str) -> dict[str, Score]:
        """Each type's figures against one reference."""
        if self._tokenizer is None:
            return rouge_triples(_rouge(self._stem, *self.rouge_types), prediction, [target], Score)
        return self.score_multi([target], prediction)

    def score_multi(self, targets: Sequence[str], prediction: str) -> dict[str, Score]:
        """Each type's figures against the reference with the highest F-score."""
        if isinstance(targets, str):
            raise TypeError("targets must be a list of strings, not one string")
        types = self.rouge_types
        if self._tokenizer is None:
            return rouge_triples(_rouge(self._stem, *types), prediction, targets, Score)

        # That package gives its tokenizer each line for rougeLsum, and else the whole text.
        found: dict[str, Score] = {}
        for by_line in {kind == "rougeLsum" for kind in types}:
            some = [kind for kind in types if (kind == "rougeLsum") == by_line]
            hyp, *refs = _numbered(self._tokenizer, [prediction, *targets], by_line)
            found |= rouge_triples(_rouge(False, *some), hyp, refs, Score)
        return {kind: found[kind] for kind in types}


def _numbered(tokenizer: Tokenizer, texts: list[str], by_line: bool) -> list[str]:
    number = numbering(tokenizer.tokenize)
    pieces = [filter(None, text.split("\n")) if by_line else [text] for text in texts]
    return ["\n".join(map(number, lines)) for lines in pieces]
