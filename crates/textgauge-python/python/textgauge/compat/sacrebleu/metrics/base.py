"""What sacreBLEU's metrics, scores and signatures share."""

import json
import os
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import textgauge as tg
from textgauge._native.compat import BuiltMetric

from ..._stand_in import StandIn, built_metric

Streams = Sequence[Sequence[str | None]]

# What `num_refs` holds when segments have different numbers of references.
_VARYING = -1

_SHORT_KEYS = {
    "nrefs": "#",
    "seed": "rs",
    "case": "c",
    "eff": "e",
    "smooth": "s",
    "space": "s",
    "norm": "nr",
    "punct": "pn",
    "asian": "as",
    "version": "v",
}


class Interval(NamedTuple):
    """A 95% confidence interval in the form that sacreBLEU prints: its middle ± half its width."""

    middle: float
    margin: float

    @classmethod
    def of(cls, result: tg.Score) -> "Interval":
        low, high = (100 * end for end in result.ci)
        return cls((low + high) / 2, (high - low) / 2)


def resampling_seed() -> int:
    """The seed in SACREBLEU_SEED, where "none" asks for a new one each time."""
    given = os.environ.get("SACREBLEU_SEED", "12345")
    return random.SystemRandom().getrandbits(32) if given.lower() == "none" else int(given)


class Score:
    """A score from 0 to 100, which prints as sacreBLEU's does."""

    _interval: Interval | None = None

    def __init__(self, name: str, score: float) -> None:
        self.name = name
        self.score = score

    def _behind(self) -> str:
        """The figures that follow the score."""
        return ""

    def format(
        self, width: int = 2, score_only: bool = False, signature: str = "", is_json: bool = False
    ) -> str:
        """The score to `width` decimals, with its name and the figures behind it."""
        figure = f"{self.score:.{width}f}"
        if self._interval:
            figure += f" ({self._shown_interval(self._interval, width)})"
        if score_only:
            return figure
        if is_json:
            fields = (field.partition(":") for field in signature.split("|"))
            settings = {key: value for key, colon, value in fields if colon}
            return self.to_json(width, signature, settings)
        name = f"{self.name}|{signature}" if signature else self.name
        return f"{name} = {figure} {self._behind()}".rstrip()

    def to_json(self, width: int, signature: str, settings: Mapping[str, str]) -> str:
        """The score as a JSON object, which ends with the `settings`."""
        fields = {"name": self.name, "score": round(self.score, width), "signature": signature}
        if self._interval:
            fields["confidence_mean"] = round(self._interval.middle, width)
            fields["confidence_var"] = round(self._interval.margin, width)
            fields["confidence"] = self._shown_interval(self._interval, width)
        if behind := self._behind():
            fields["verbose_score"] = behind
        return json.dumps({**fields, **settings}, indent=1, ensure_ascii=False)

    @staticmethod
    def _shown_interval(interval: Interval, width: int) -> str:
        return f"μ = {interval.middle:.{width}f} ± {interval.margin:.{width}f}"

    def __repr__(self) -> str:
        return self.format()


class Signature:
    """textgauge's signature, since it gave the score. `info` has sacreBLEU's fields."""

    def __init__(self, text: str, info: dict[str, object]) -> None:
        self._text = f"textgauge:{tg.__version__}|{text}"
        self.info = info

    def update(self, key: str, value: object) -> None:
        """Adds a setting."""
        self.info[key] = value
        self._text += f"|{key}:{value}"

    def settings(self) -> dict[str, str]:
        """Those of `info` that are set, as text, and last the version."""
        shown = {
            key: ("yes" if value else "no") if isinstance(value, bool) else str(value)
            for key, value in self.info.items()
            if value is not None
        }
        return {**shown, "version": f"textgauge-{tg.__version__}"}

    def format(self, short: bool = False) -> str:
        """The signature, or if `short` the settings under sacreBLEU's abbreviations."""
        if not short:
            return self._text
        settings = self.settings()
        # Only TER abbreviates this key.
        keys = _SHORT_KEYS | {"tok": "t" if settings.get("tok") == "tercom" else "tok"}
        return "|".join(f"{keys.get(key, key)}:{value}" for key, value in settings.items())

    def __repr__(self) -> str:
        return self._text


S = TypeVar("S", bound=Score)


class Metric(StandIn, ABC, Generic[S]):
    """A metric of textgauge under the preset sacrebleu."""

    _NAME: ClassVar[str]
    _STATE = ("_references", "_resampling", "num_refs")

    def __init__(self, references: Streams | None) -> None:
        self._references = references
        self._resampling: dict[str, int] = {}
        self.num_refs = None if references is None else _count_references(references)

    @abstractmethod
    def _options(self) -> dict[str, Any]:
        """textgauge's options, without those that sacreBLEU passes over and we would refuse."""

    @abstractmethod
    def _settings(self) -> dict[str, object]:
        """The same under the keys of sacreBLEU's signature."""

    @abstractmethod
    def _wrap(self, result: tg.Score) -> S: ...

    def _keywords(self, references: Streams | None) -> dict[str, Any]:
        """What a call of textgauge takes beside the hypotheses. It notes `num_refs`."""
        streams = self._references if references is None else references
        if streams is None:
            raise ValueError("there are no references, neither here nor from the constructor")
        self.num_refs = _count_references(streams)
        keywords = {"metrics": self._NAME, "reference_sets": streams, "preset": "sacrebleu"}
        return keywords | self._options()

    def corpus_score(
        self, hypotheses: Sequence[str], references: Streams | None, n_bootstrap: int = 1
    ) -> S:
        """Scores a corpus. With `references=None` it takes those given to the constructor.

        With `n_bootstrap` above 1, the score prints with textgauge's confidence interval.
        """
        keywords = self._keywords(references)
        if n_bootstrap <= 1:
            self._resampling = {}
            return self._wrap(tg.score(hypotheses, **keywords)[self._NAME])
        seed = resampling_seed()
        report = tg.analyse(hypotheses, resamples=n_bootstrap, seed=seed, **keywords)
        self._resampling = {"bs": n_bootstrap, "seed": seed}
        result = report["system"][self._NAME]
        score = self._wrap(result)
        score._interval = Interval.of(result)
        return score

    def sentence_score(self, hypothesis: str, references: Sequence[str | None]) -> S:
        """Scores one hypothesis against a list of references."""
        result = self._built().score(hypothesis, references)
        count = sum(reference is not None for reference in references)
        # Setting an attribute takes a third as long as the score.
        if count != self.num_refs:
            self.num_refs = count
        return self._wrap(result)

    def _built(self) -> BuiltMetric:
        return built_metric(self._NAME, "sacrebleu", **self._options())

    def get_signature(self) -> Signature:
        """The signature of the options, with the number of references that was last seen."""
        if self.num_refs is None:
            raise ValueError("the number of references is unknown; score something first")
        count = "var" if self.num_refs == _VARYING else self.num_refs
        sample = self._built().score("", ["a"])
        text = sample.signature.replace("|nrefs:1|", f"|nrefs:{count}|")
        # Resampling has its place before the metric's settings.
        info: dict[str, object] = {"nrefs": count, "bs": None, "ar": None, "seed": None}
        signature = Signature(text, info | self._settings())
        for key, value in self._resampling.items():
            signature.update(key, value)
        return signature


def _count_references(streams: Streams) -> int:
    if all(isinstance(stream, str) or None not in stream for stream in streams):
        return len(streams)
    counts = {len(texts) - texts.count(None) for texts in zip(*streams, strict=False)}
    return counts.pop() if len(counts) == 1 else _VARYING
