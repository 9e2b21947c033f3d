"""sacreBLEU's three classes. References come as one list per reference file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import textgauge as tg

from .._stand_in import StandIn
from .scores import BLEUScore, CHRFScore, TERScore

__all__ = ["BLEU", "CHRF", "TER", "BLEUScore", "CHRFScore", "TERScore"]

Streams = Sequence[Sequence[str | None]]
S = TypeVar("S")

_TOKENIZERS = [
    "none",
    "13a",
    "intl",
    "zh",
    "char",
    "ja-mecab",
    "ko-mecab",
    "spm",
    "flores101",
    "flores200",
    "spBLEU-1K",
]


class Signature:
    """textgauge's signature, which names the program that gave the score."""

    def __init__(self, text: str) -> None:
        self._text = f"textgauge:{tg.__version__}|{text}"

    def format(self, short: bool = False) -> str:
        """The signature. It has no short form."""
        return self._text

    def __repr__(self) -> str:
        return self._text


class _Option:
    """An attribute of sacreBLEU's that is one of our options, so that setting it takes effect."""

    def __init__(self, option: str) -> None:
        self._option = option

    def __get__(self, metric: "Metric[Any] | None", owner: type) -> Any:
        return self if metric is None else metric._options[self._option]

    def __set__(self, metric: "Metric[Any]", value: object) -> None:
        metric._options = {**metric._options, self._option: value}


class Metric(StandIn, ABC, Generic[S]):
    """What the three classes share."""

    _STATE = ("_name", "_references", "_options", "_last")

    def __init__(self, name: str, references: Streams | None, **options: Any) -> None:
        self._name, self._references, self._options = name, references, options
        self._last: tg.Score | None = None

    def _active_options(self) -> dict[str, Any]:
        """The options, without those that sacreBLEU ignores and textgauge would refuse."""
        return self._options

    @abstractmethod
    def _wrap(self, result: tg.Score) -> S: ...

    def corpus_score(
        self, hypotheses: Sequence[str], references: Streams | None, n_bootstrap: int = 1
    ) -> S:
        """Scores a corpus. With `references=None` it takes those given to the constructor."""
        if n_bootstrap > 1:
            raise NotImplementedError("n_bootstrap is not supported; see textgauge.compare")
        streams = self._references if references is None else references
        if streams is None:
            raise ValueError("there are no references, neither here nor from the constructor")
        name, options = self._name, self._active_options()
        scores = tg.score(
            hypotheses, None, name, reference_sets=streams, preset="sacrebleu", **options
        )
        self._last = scores[name]
        return self._wrap(self._last)

    def sentence_score(self, hypothesis: str, references: Sequence[str | None]) -> S:
        """Scores one hypothesis against a list of references."""
        if isinstance(references, str):
            raise TypeError("references must be a list of strings, not one string")
        return self.corpus_score([hypothesis], [[reference] for reference in references])

    def get_signature(self) -> Signature:
        """The signature of the last score."""
        if self._last is None:
            raise ValueError("the number of references is unknown; score something first")
        return Signature(self._last.signature)


class BLEU(Metric[BLEUScore]):
    """BLEU. `force` has no effect."""

    _ATTRIBUTES = (
        *Metric._STATE,
        "lowercase",
        "smooth_method",
        "smooth_value",
        "max_ngram_order",
        "effective_order",
    )
    lowercase = _Option("lowercase")
    smooth_method = _Option("smooth")
    smooth_value = _Option("smooth_value")
    max_ngram_order = _Option("max_order")

    def __init__(
        self,
        lowercase: bool = False,
        force: bool = False,
        tokenize: str | None = None,
        smooth_method: str = "exp",
        smooth_value: float | None = None,
        max_ngram_order: int = 4,
        effective_order: bool = False,
        trg_lang: str = "",
        references: Streams | None = None,
    ) -> None:
        if tokenize is None:
            tokenize = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}.get(trg_lang, "13a")
        if tokenize not in _TOKENIZERS:
            raise ValueError(f"the tokenizer {tokenize!r} is not known; choose from {_TOKENIZERS}")
        if smooth_method not in ("none", "floor", "add-k", "exp"):
            raise ValueError(f"smooth_method is {smooth_method!r}, not none, floor, add-k or exp")
        super().__init__(
            "bleu",
            references,
            lowercase=lowercase,
            tokenize=tokenize,
            smooth=smooth_method,
            smooth_value=smooth_value,
            max_order=max_ngram_order,
        )
        self.effective_order = effective_order

    @property
    def effective_order(self) -> bool:
        """Whether orders that no hypothesis is long enough for are left out."""
        return bool(self._options["effective_order"] == "always")

    @effective_order.setter
    def effective_order(self, is_on: bool) -> None:
        self._options = {**self._options, "effective_order": "always" if is_on else "never"}

    def _active_options(self) -> dict[str, Any]:
        takes_value = self.smooth_method in ("floor", "add-k")
        return self._options if takes_value else {**self._options, "smooth_value": None}

    def _wrap(self, result: tg.Score) -> BLEUScore:
        if self.smooth_method != "add-k":
            return BLEUScore(result, 0.0)
        return BLEUScore(result, 1 if self.smooth_value is None else self.smooth_value)


class CHRF(Metric[CHRFScore]):
    """chrF, and with `word_order=2` chrF++."""

    _ATTRIBUTES = (
        *Metric._STATE,
        "char_order",
        "word_order",
        "beta",
        "lowercase",
        "whitespace",
        "eps_smoothing",
    )
    char_order = _Option("char_order")
    word_order = _Option("word_order")
    beta = _Option("beta")
    lowercase = _Option("lowercase")
    whitespace = _Option("whitespace")
    eps_smoothing = _Option("eps_smoothing")

    def __init__(
        self,
        char_order: int = 6,
        word_order: int = 0,
        beta: float = 2,
        lowercase: bool = False,
        whitespace: bool = False,
        eps_smoothing: bool = False,
        references: Streams | None = None,
    ) -> None:
        super().__init__(
            "chrf",
            references,
            char_order=char_order,
            word_order=word_order,
            beta=beta,
            lowercase=lowercase,
            whitespace=whitespace,
            eps_smoothing=eps_smoothing,
        )

    def _wrap(self, result: tg.Score) -> CHRFScore:
        return CHRFScore(result, self.char_order, self.word_order, self.beta)


class TER(Metric[TERScore]):
    """Translation edit rate."""

    _ATTRIBUTES = (*Metric._STATE, "normalized", "no_punct", "asian_support", "case_sensitive")
    normalized = _Option("normalized")
    no_punct = _Option("no_punct")
    asian_support = _Option("asian_support")
    case_sensitive = _Option("case_sensitive")

    def __init__(
        self,
        normalized: bool = False,
        no_punct: bool = False,
        asian_support: bool = False,
        case_sensitive: bool = False,
        references: Streams | None = None,
    ) -> None:
        super().__init__(
            "ter",
            references,
            normalized=normalized,
            no_punct=no_punct,
            asian_support=asian_support,
            case_sensitive=case_sensitive,
        )

    def _active_options(self) -> dict[str, Any]:
        extends_something = self.normalized or self.no_punct
        return self._options if extends_something else {**self._options, "asian_support": False}

    def _wrap(self, result: tg.Score) -> TERScore:
        return TERScore(result)
