"""N-gram language models, and perplexity under them or from given log probabilities."""

from __future__ import annotations

from . import _migrations
from ._docs import documents_options
from ._io import score_files
from ._logprobs import Masked
from ._native import Scorer
from ._native.lm import Ngrams, transformer_scores
from ._wrapped_scorer import WrappedScorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from os import PathLike
    from typing import Any

    from typing_extensions import Unpack

    from ._metrics.logprobs import LogprobsOptions
    from ._metrics.ngram import NgramOptions
    from ._metrics.perplexity import PerplexityOptions
    from ._native import Names, Rows, Score, Scores, Texts
    from ._native.lm import Path, TokenScore

__all__ = ["NgramModel", "PerplexityScorer", "perplexity", "perplexity_scores"]


class NgramModel:
    """An n-gram language model, from `train` or `load`. It can be pickled and shared by threads.

    Each line of a string is one sentence, and a string's lines are pooled. A bare string is a list
    of one. `threads` is the most threads to use; by default large input uses all cores.

    Attributes:
        training: What training found, such as its discounts; None for a loaded model.
    """

    def __init__(self, ngrams: Ngrams, training: dict[str, Any] | None = None) -> None:
        if not isinstance(ngrams, Ngrams):
            raise TypeError("use NgramModel.load(path) or NgramModel.train(lines)")
        self._ngrams = ngrams
        self.training = training

    @classmethod
    @documents_options("ngram")
    def train(
        cls,
        lines: Iterable[str] | PathLike[str],
        *,
        format: str | None = None,
        preset: Names | None = None,
        threads: int | None = None,
        **options: Unpack[NgramOptions],
    ) -> NgramModel:
        """Train a model in memory; by default the Kneser-Ney trigram that KenLM's lmplz gives.

        Args:
            lines: The sentences, or the `pathlib.Path` of a file of them.
            format: That of the file, as in `read`. With "lines", a first line is never a header.
            preset: "nltk" to count as nltk.lm does. Options win over it.
            threads: The most threads to use.
        """
        if isinstance(lines, str):
            raise TypeError("lines is one string; give a list of sentences, or a pathlib.Path")
        is_file = hasattr(lines, "__fspath__")
        if format is not None and not is_file:
            raise TypeError("format describes a file; give its pathlib.Path")
        return cls(*Ngrams.train(lines, is_file, format, preset, threads, options))

    @classmethod
    def load(cls, path: Path, *, threads: int | None = None) -> NgramModel:
        """Load an ARPA file, which may be gzipped, or map one of KenLM's binary files.

        A binary file opens at once, and processes share its memory. The model then pickles as the
        file's path and hash. Do not write over the file while it is in use; `save` never does.
        """
        return cls(Ngrams.load(path, threads))

    def save(self, path: Path, *, threads: int | None = None) -> None:
        """Write the model whole or not at all.

        A name that ends in .bin, .binary or .klm gives KenLM's binary format. Any other gives an
        ARPA file, gzipped if it ends in .gz.
        """
        self._ngrams.save(path, threads)

    @property
    def order(self) -> int:
        """The length of the longest n-grams."""
        return len(self.ngram_counts)

    @property
    def ngram_counts(self) -> list[int]:
        """The number of n-grams of each order, from 1."""
        return self._ngrams.ngram_counts()

    @property
    def tokenize(self) -> str | None:
        """How the training text was cut into words, if the model records that."""
        return self._ngrams.tokenize()

    def __contains__(self, word: str) -> bool:
        return self._ngrams.contains(word)

    def __repr__(self) -> str:
        return f"<NgramModel ngram_counts={self.ngram_counts}>"

    @documents_options("perplexity")
    def perplexity(
        self,
        lines: Texts,
        *,
        per_segment: bool = False,
        ci: bool = False,
        threads: int | None = None,
        **options: Unpack[PerplexityOptions],
    ) -> Score:
        """The perplexity of `lines`; with `per_segment`, also that of each line.

        Its details hold the counts of `tokens` and `oovs`, and the other `perplexity_scores`.
        """
        return self._ngrams.scores(lines, (per_segment, ci), threads, options)["perplexity"]

    def perplexity_scores(
        self,
        lines: Texts,
        *,
        per_segment: bool = False,
        ci: bool = False,
        threads: int | None = None,
        **options: Unpack[PerplexityOptions],
    ) -> Scores:
        """As `perplexity`, with `cross_entropy`, and both of them `..._excluding_oov`."""
        return self._ngrams.scores(lines, (per_segment, ci), threads, options)

    def score(
        self, lines: Texts, *, threads: int | None = None, **options: Unpack[PerplexityOptions]
    ) -> Any:
        """The log10 probability of each line, as an array; for a bare string, a float."""
        return self._ngrams.log10_probabilities(lines, threads, options)

    def keeps(
        self,
        texts: Texts,
        *,
        min_perplexity: float | None = None,
        max_perplexity: float | None = None,
        min_percentile: float | None = None,
        max_percentile: float | None = None,
        threads: int | None = None,
        **options: Unpack[PerplexityOptions],
    ) -> list[bool]:
        """For each text, whether a filter with these bounds keeps it.

        `max_percentile=30` keeps the 30% of `texts` with the lowest perplexities. If the model was
        trained on `<unk>`, an unknown word counts as the rarest known one, with a warning.
        """
        bounds = {
            "min_perplexity": min_perplexity,
            "max_perplexity": max_perplexity,
            "min_percentile": min_percentile,
            "max_percentile": max_percentile,
        }
        if all(bound is None for bound in bounds.values()):
            raise TypeError(f"give at least one of {', '.join(bounds)}")
        return self._ngrams.keeps(texts, bounds, threads, options)

    def token_scores(
        self, lines: Texts, *, threads: int | None = None, **options: Unpack[PerplexityOptions]
    ) -> list[list[TokenScore]]:
        """For each line, each token's `(token, log10 probability, n-gram length, is unknown)`."""
        return self._ngrams.token_scores(lines, threads, options)


@documents_options("logprobs")
def perplexity(
    texts: Texts | None = None,
    *,
    logprobs: Rows | Path | None = None,
    mask: Rows | None = None,
    model: NgramModel | Path | None = None,
    per_segment: bool = False,
    ci: bool = False,
    **options: Any,
) -> Score:
    """Perplexity from the log probabilities of some texts' tokens, or of texts under a model.

    Its details hold the counts, and the values of the other `perplexity_scores`.

    Args:
        texts: The texts. With `logprobs` they are optional, and add scores per word and byte
            unless one with tokens is empty.
        logprobs: A list for each text, a matrix or tensor with a row for each, one flat list, or
            the path of a file, whose fields `logprobs_field` and `text_field` may name. A row may
            start with None.
        mask: In the same shape, 1 for each token that counts and 0 for padding.
        model: In place of `logprobs`, an `NgramModel`, with the options of its `perplexity`. Or a
            transformer's folder or name on the Hugging Face Hub, which runs on the CPU, with the
            options `revision`, `window`, `stride`, `bos`, `eos`, `bos_token`, `eos_token`, `unit`
            and `threads`.
        per_segment: Also give each text's score, as the array `per_segment`.
        ci: Also give each 95% confidence interval, as `ci`, and keep what `compare` needs.
    """
    return perplexity_scores(
        texts, logprobs=logprobs, mask=mask, model=model, per_segment=per_segment, ci=ci, **options
    )["perplexity"]


def perplexity_scores(
    texts: Texts | None = None,
    *,
    logprobs: Rows | Path | None = None,
    mask: Rows | None = None,
    model: NgramModel | Path | None = None,
    per_segment: bool = False,
    ci: bool = False,
    **options: Any,
) -> Scores:
    """As `perplexity`, with `cross_entropy`.

    Log probabilities with their texts also give `word_perplexity`, `byte_perplexity` and
    `bits_per_byte`.
    """
    if model is not None and texts is not None and logprobs is None and mask is None:
        if not isinstance(model, NgramModel):
            threads = options.pop("threads", None)
            return transformer_scores(texts, model, (per_segment, ci), threads, options)
        return model.perplexity_scores(texts, per_segment=per_segment, ci=ci, **options)
    if model is not None or logprobs is None:
        raise TypeError("give either logprobs=..., or texts and model=...")
    # Every function takes this, though a sum needs only one.
    options.pop("threads", None)
    if isinstance(logprobs, str) or hasattr(logprobs, "__fspath__"):
        if texts is not None or mask is not None:
            raise TypeError("a file of log probabilities takes no texts and no mask")
        path: Any = logprobs
        report = score_files("perplexity", logprobs=path, per_segment=per_segment, ci=ci, **options)
        return report.items()[0][1]
    scorer = PerplexityScorer(per_segment=per_segment, ci=ci, **options)
    scorer.update(logprobs, mask=mask, texts=texts)
    return scorer.result()


class PerplexityScorer(WrappedScorer):
    """Pools log probabilities that arrive in batches, exactly as one call on all of them would.

    The options are those of `perplexity`. A scorer can be pickled.
    """

    def __init__(
        self, *, per_segment: bool = False, ci: bool = False, **options: Unpack[LogprobsOptions]
    ) -> None:
        self._scorer = Scorer("logprobs", per_segment=per_segment, ci=ci, **options)

    def update(
        self, logprobs: Rows, *, mask: Rows | None = None, texts: Texts | None = None
    ) -> None:
        """Add a batch. If that raises, nothing of it is added."""
        masked: Any = Masked(logprobs, mask)
        self._scorer.update(masked, texts=texts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._scorer = state.get("_scorer") or _migrations.perplexity_scorer(state)
