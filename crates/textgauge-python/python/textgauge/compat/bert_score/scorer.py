"""bert-score's function and class. `verbose` and `batch_size` change no score there or here."""

import importlib
import importlib.metadata
import importlib.util
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import textgauge as tg

from .._stand_in import StandIn

References = Sequence[str] | Sequence[Sequence[str]]

_MEASURES = ["precision", "recall", "f1"]

# The names under which that package files its baselines.
_MODEL_OF_LANGUAGE = {
    "en": "roberta-large",
    "zh": "bert-base-chinese",
    "tr": "dbmdz/bert-base-turkish-cased",
    "en-sci": "allenai/scibert_scivocab_uncased",
}
_MULTILINGUAL_MODEL = "bert-base-multilingual-cased"


class BERTScorer(StandIn):
    """Scores with fixed options. With `idf`, the weights come from `idf_sents` or `compute_idf`."""

    _ATTRIBUTES = ("_options", "_baseline", "_idf", "_threads", "_folder", "_signature")

    def __init__(
        self,
        model_type: str | None = None,
        num_layers: int | None = None,
        batch_size: int = 64,
        nthreads: int | None = None,
        all_layers: bool = False,
        idf: bool = False,
        idf_sents: Sequence[str] | None = None,
        device: object = None,
        lang: str | None = None,
        rescale_with_baseline: bool = False,
        baseline_path: str | None = None,
        use_fast_tokenizer: bool = False,
    ) -> None:
        if all_layers or use_fast_tokenizer:
            raise NotImplementedError("all_layers and use_fast_tokenizer are not supported")
        if device is not None and str(device) != "cpu":
            raise NotImplementedError(f"device is {device!r}, but textgauge runs only on the CPU")
        if not isinstance(idf, bool):
            raise NotImplementedError("idf takes True or False; see textgauge.fit for own weights")
        if model_type is None and lang is None:
            raise ValueError("give lang or model_type")
        lang = lang and lang.lower()
        model = {"model": model_type} if model_type else {"lang": lang}
        self._options: dict[str, Any] = {"preset": "bert-score", "layer": num_layers, **model}
        self._baseline = None
        if rescale_with_baseline:
            self._baseline = baseline_path or _packaged_baseline(lang, model_type)
        self._idf = idf
        self._threads = nthreads
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._signature: str | None = None
        if idf_sents is not None:
            self.compute_idf(idf_sents)

    @property
    def hash(self) -> str:
        """textgauge's signature of the last scores."""
        if self._signature is None:
            raise ValueError("the signature is known only once something has been scored")
        return self._signature

    def compute_idf(self, sents: Sequence[str]) -> None:
        """Counts the weights of tokens in these texts."""
        folder = tempfile.TemporaryDirectory()
        tg.fit("bertscore", sents, path=_table_in(folder), **self._options)
        self._folder = folder

    def score(
        self,
        cands: Sequence[str],
        refs: References,
        verbose: bool = False,
        batch_size: int = 64,
        return_hash: bool = False,
    ) -> Any:
        """Each candidate's precision, recall and F1: three tensors, or arrays without PyTorch."""
        if self._idf and self._folder is None:
            raise ValueError("idf needs its weights; give idf_sents, or call compute_idf")
        return self._result(cands, refs, return_hash)

    def _result(self, cands: Sequence[str], refs: References, return_hash: bool) -> Any:
        figures = tuple(map(_tensor, self._arrays(cands, refs)))
        return (figures, self.hash) if return_hash else figures

    def _arrays(self, cands: Sequence[str], refs: References) -> list[Any]:
        """Without counted weights, `idf` takes those of `refs`."""
        options = {**self._options, "baseline": self._baseline}
        if self._idf and self._folder:
            options["table"] = _table_in(self._folder)
        else:
            options["idf"] = self._idf
        scores = tg.score(
            cands,
            refs,
            "bertscore",
            measures=_MEASURES,
            per_segment=True,
            threads=self._threads,
            **options,
        )
        self._signature = f"textgauge:{tg.__version__}|{scores['bertscore'].signature}"
        return [score.per_segment for score in scores.values()]


def score(
    cands: Sequence[str],
    refs: References,
    model_type: str | None = None,
    num_layers: int | None = None,
    verbose: bool = False,
    idf: bool = False,
    device: object = None,
    batch_size: int = 64,
    nthreads: int | None = None,
    all_layers: bool = False,
    lang: str | None = None,
    return_hash: bool = False,
    rescale_with_baseline: bool = False,
    baseline_path: str | None = None,
    use_fast_tokenizer: bool = False,
) -> Any:
    """As `BERTScorer.score`, in one call. With `idf`, the weights come from `refs`."""
    scorer = BERTScorer(
        model_type=model_type,
        num_layers=num_layers,
        nthreads=nthreads,
        all_layers=all_layers,
        idf=idf,
        device=device,
        lang=lang,
        rescale_with_baseline=rescale_with_baseline,
        baseline_path=baseline_path,
        use_fast_tokenizer=use_fast_tokenizer,
    )
    return scorer._result(cands, refs, return_hash)


def _table_in(folder: "tempfile.TemporaryDirectory[str]") -> Path:
    return Path(folder.name, "idf.json")


def _packaged_baseline(lang: str | None, model: str | None) -> str:
    """The file in the installed bert-score package, which is not imported."""
    if lang is None:
        raise ValueError("rescale_with_baseline needs lang, or baseline_path")
    name = f"rescale_baseline/{lang}/{model or _MODEL_OF_LANGUAGE.get(lang, _MULTILINGUAL_MODEL)}"
    for package in importlib.metadata.distributions(name="bert-score"):
        path = Path(str(package.locate_file(f"bert_score/{name}.tsv")))
        if path.is_file():
            return str(path)
    raise FileNotFoundError(
        f"found no {name}.tsv, and textgauge ships no baselines; give baseline_path, or get "
        "bert-score's files with `pip install --no-deps bert-score`"
    )


def _tensor(array: Any) -> Any:
    if importlib.util.find_spec("torch") is None:
        return array
    return importlib.import_module("torch").from_numpy(array).float()
