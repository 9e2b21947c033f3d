"""sacreBLEU's BLEU."""

import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, SupportsInt, cast

import textgauge as tg
from textgauge._native.compat import BuiltMetric, bleu_of_counts

from ..tokenizers import BY_NAME, BaseTokenizer
from .base import Metric, Score, Streams

MAX_NGRAM_ORDER = 4

# So many lines with a space before their last full stop are no chance.
_TOKENIZED_LINES = 100


class BLEUScore(Score):
    """BLEU with its counts."""

    name = "BLEU"

    def __init__(
        self,
        score: float,
        counts: list[float],
        totals: list[float],
        precisions: list[float],
        bp: float,
        sys_len: int,
        ref_len: int,
    ) -> None:
        super().__init__(self.name, score)
        self.counts = counts
        self.totals = totals
        self.precisions = precisions
        self.bp = bp
        self.sys_len = sys_len
        self.ref_len = ref_len
        self.ratio = sys_len / ref_len if ref_len else 0.0
        # The first rounding undoes the error of scaling, which would tip a figure like 28.75.
        self.prec_str = "/".join(f"{round(share, 10):.1f}" for share in precisions)

    def _behind(self) -> str:
        lengths = f"ratio = {self.ratio:.3f} hyp_len = {self.sys_len} ref_len = {self.ref_len}"
        return f"{self.prec_str} (BP = {self.bp:.3f} {lengths})"


class MeasuredBLEU(BLEUScore):
    """A score that works out its other figures on first use, since most loops read only `score`."""

    def __init__(self, result: tg.Score, smooth_method: str, smooth_value: float | None) -> None:
        self.score = 100 * result.score
        self._pending = (result, smooth_method, smooth_value)

    def _complete(self) -> None:
        if "_pending" not in vars(self):
            return
        result, smooth_method, smooth_value = self._pending
        details = result.details
        counts, totals = details["counts"], details["totals"]
        # sacreBLEU shows the constant of add-k in the counts.
        if smooth_method == "add-k" and any(counts):
            added = 1 if smooth_value is None else smooth_value
            for by_order in (counts, totals):
                by_order[1:] = [count + added for count in by_order[1:]]
        super().__init__(
            self.score,
            counts,
            totals,
            precisions=[100 * share for share in details["precisions"]],
            bp=details["brevity_penalty"],
            sys_len=details["hypothesis_length"],
            ref_len=details["reference_length"],
        )
        vars(self).pop("_pending", None)

    def __getstate__(self) -> dict[str, Any]:
        self._complete()
        return vars(self)

    # Type checkers would take this to allow any attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            self._complete()
            return object.__getattribute__(self, name)


def _check_names(tokenize: str, smooth_method: str) -> None:
    if tokenize not in BY_NAME:
        raise ValueError(f"the tokenizer {tokenize!r} is not known; choose from {list(BY_NAME)}")
    if smooth_method not in BLEU.SMOOTH_DEFAULTS:
        raise ValueError(f"smooth_method is {smooth_method!r}, not none, floor, add-k or exp")


def _our_options(
    lowercase: bool,
    tokenize: str,
    smooth_method: str,
    smooth_value: float | None,
    max_ngram_order: int,
    effective_order: bool,
) -> dict[str, Any]:
    _check_names(tokenize, smooth_method)
    takes_value = BLEU.SMOOTH_DEFAULTS[smooth_method] is not None
    return {
        "lowercase": bool(lowercase),
        "tokenize": tokenize,
        "smooth": smooth_method,
        "smooth_value": smooth_value if takes_value else None,
        "max_order": max_ngram_order,
        "effective_order": "always" if effective_order else "never",
    }


@lru_cache(maxsize=32)
def built_bleu(*settings: Any) -> BuiltMetric:
    """The metric for the arguments of `_our_options`, built once for a loop of calls."""
    return BuiltMetric("bleu", "sacrebleu", **_our_options(*settings))


def _whole(given: list[SupportsInt]) -> list[int]:
    """Counts as integers. Training loops hold them in arrays and tensors of any type."""
    whole = list(map(int, given))
    if whole != given or min(whole) < 0:
        raise ValueError(f"counts must be whole numbers of 0 or more, not {given}")
    return whole


def _warn_if_tokenized(hypotheses: Iterable[object]) -> None:
    count = sum(str(text).endswith(" .") for text in hypotheses)
    if count >= _TOKENIZED_LINES:
        warnings.warn(
            f'{count} hypotheses end in " .", so they seem to be tokenized, which may lower BLEU; '
            "detokenize them, or set force to say that they are meant so",
            tg.TokenizationWarning,
            stacklevel=3,
        )


class BLEU(Metric[BLEUScore]):
    """BLEU. `force` silences the warning that the hypotheses look tokenized."""

    SMOOTH_DEFAULTS: ClassVar = {"none": None, "floor": 0.1, "add-k": 1, "exp": None}
    TOKENIZERS = BY_NAME.keys()
    TOKENIZER_DEFAULT = "13a"

    _NAME = "bleu"
    _ATTRIBUTES = (
        *Metric._STATE,
        "_tokenize",
        "_language",
        "lowercase",
        "force",
        "smooth_method",
        "smooth_value",
        "max_ngram_order",
        "effective_order",
    )

    def __init__(
        self,
        lowercase: bool = False,
        force: bool = False,
        tokenize: str | None = None,
        smooth_method: str = "exp",
        smooth_value: float | None = None,
        max_ngram_order: int = MAX_NGRAM_ORDER,
        effective_order: bool = False,
        trg_lang: str = "",
        references: Streams | None = None,
    ) -> None:
        super().__init__(references)
        by_language = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
        self._tokenize = tokenize or by_language.get(trg_lang, self.TOKENIZER_DEFAULT)
        _check_names(self._tokenize, smooth_method)
        self._language = trg_lang
        self.lowercase = lowercase
        self.force = force
        self.smooth_method = smooth_method
        self.smooth_value = smooth_value
        self.max_ngram_order = max_ngram_order
        self.effective_order = effective_order

    @property
    def trg_lang(self) -> str:
        """The language that the constructor was given."""
        return self._language

    @property
    def tokenizer(self) -> BaseTokenizer:
        """What cuts the texts."""
        return BY_NAME[self._tokenize]()

    @property
    def tokenizer_signature(self) -> str:
        """Its name."""
        return self._tokenize

    @staticmethod
    def compute_bleu(
        correct: Sequence[int],
        total: Sequence[int],
        sys_len: int,
        ref_len: int,
        smooth_method: str = "none",
        smooth_value: float | None = None,
        effective_order: bool = False,
        max_ngram_order: int = MAX_NGRAM_ORDER,
    ) -> BLEUScore:
        """BLEU from the matches and the n-grams of each order, and the two lengths."""
        if min(len(correct), len(total)) < max_ngram_order:
            raise ValueError(f"correct and total each need {max_ngram_order} counts, one an order")
        metric = built_bleu(
            False, "none", smooth_method, smooth_value, max_ngram_order, effective_order
        )
        sys_len, ref_len, *counts = _whole([sys_len, ref_len, *correct, *total])
        orders = len(correct)
        result = bleu_of_counts(metric, counts[:orders], counts[orders:], sys_len, ref_len)
        return MeasuredBLEU(result, smooth_method, smooth_value)

    def corpus_score(
        self, hypotheses: Sequence[str], references: Streams | None, n_bootstrap: int = 1
    ) -> BLEUScore:
        """As for every metric, with a warning if the hypotheses look tokenized."""
        score = super().corpus_score(hypotheses, references, n_bootstrap)
        if not self.force:
            _warn_if_tokenized(hypotheses)
        # So that `vars` and `copy` see every figure, as loggers expect.
        cast("MeasuredBLEU", score)._complete()
        return score

    def _built(self) -> BuiltMetric:
        return built_bleu(*self._arguments())

    def _arguments(self) -> tuple[Any, ...]:
        return (
            self.lowercase,
            self._tokenize,
            self.smooth_method,
            self.smooth_value,
            self.max_ngram_order,
            self.effective_order,
        )

    def _options(self) -> dict[str, Any]:
        return _our_options(*self._arguments())

    def _settings(self) -> dict[str, object]:
        smooth = self.smooth_method
        if (usual := self.SMOOTH_DEFAULTS[smooth]) is not None:
            smooth += f"[{usual if self.smooth_value is None else self.smooth_value:.2f}]"
        return {
            "case": "lc" if self.lowercase else "mixed",
            "eff": self.effective_order,
            "tok": self._tokenize,
            "smooth": smooth,
        }

    def _wrap(self, result: tg.Score) -> BLEUScore:
        return MeasuredBLEU(result, self.smooth_method, self.smooth_value)
