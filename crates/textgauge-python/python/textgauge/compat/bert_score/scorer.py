"""bert-score's function and class."""

import importlib
import importlib.metadata
import importlib.util
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import textgauge as tg

from .._stand_in import StandIn
from .utils import lang2model

References = Sequence[str] | Sequence[Sequence[str]]

_MEASURES = ["precision", "recall", "f1"]
_SCORES = ["bertscore_precision", "bertscore_recall", "bertscore"]


class BERTScorer(StandIn):
    """Scores with fixed options. With `idf`, the weights come from `idf_sents` or `compute_idf`.

    The model gets at most `batch_size` candidates at once, and `verbose` reports each batch.
    """

    _ATTRIBUTES = (
        "batch_size",
        "_options",
        "_baseline",
        "_idf",
        "_threads",
        "_folder",
        "_signature",
    )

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
        self.batch_size = batch_size
        self._idf = idf
        self._threads = nthreads
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._signature: str | None = None
        if idf_sents is not None:
            self.compute_idf(idf_sents)

    @property
    def hash(self) -> str:
        """textgauge's signature of the last scores, or before any of a single pair."""
        if self._signature is None:
            self.score(["a"], ["a"])
        return f"textgauge:{tg.__version__}|{self._signature}"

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
        batch_size: int | None = None,
        return_hash: bool = False,
    ) -> Any:
        """Each candidate's precision, recall and F1: three tensors, or arrays without PyTorch."""
        if self._idf and self._folder is None:
            raise ValueError("idf needs its weights; give idf_sents, or call compute_idf")
        figures = tuple(map(_tensor, self._arrays(cands, refs, verbose, batch_size)))
        return (figures, self.hash) if return_hash else figures

    def _arrays(
        self, cands: Sequence[str], refs: References, verbose: bool, batch_size: int | None = None
    ) -> list[Any]:
        size = self.batch_size if batch_size is None else batch_size
        _check_batches(cands, refs, size)
        table = _table_in(self._folder) if self._idf and self._folder else None
        scorer = tg.Scorer(
            "bertscore",
            measures=_MEASURES,
            per_segment=True,
            threads=self._threads,
            baseline=self._baseline,
            table=table,
            **self._options,
        )
        for start in range(0, len(cands), size):
            scorer.update(cands[start : start + size], refs[start : start + size])
            if verbose:
                print(f"bert_score: {scorer.segments} of {len(cands)} scored", file=sys.stderr)
        scores = scorer.result()
        self._signature = scores["bertscore"].signature
        return [scores[name].per_segment for name in _SCORES]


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
        idf_sents=all_texts(refs) if idf else None,
        device=device,
        lang=lang,
        rescale_with_baseline=rescale_with_baseline,
        baseline_path=baseline_path,
        use_fast_tokenizer=use_fast_tokenizer,
    )
    return scorer.score(cands, refs, verbose, batch_size, return_hash)


def all_texts(refs: References) -> list[str]:
    """The references of all candidates in one list."""
    return [text for texts in refs for text in ([texts] if isinstance(texts, str) else texts)]


def _check_batches(cands: Sequence[str], refs: References, size: int) -> None:
    if isinstance(cands, str) or isinstance(refs, str):
        raise TypeError("give lists of candidates and of references, not one string")
    if len(cands) != len(refs):
        raise ValueError(f"there are {len(cands)} candidates but references for {len(refs)}")
    if size < 1:
        raise ValueError(f"batch_size is {size}; give 1 or more")


def _table_in(folder: "tempfile.TemporaryDirectory[str]") -> Path:
    return Path(folder.name, "idf.json")


def _packaged_baseline(lang: str | None, model: str | None) -> str:
    """The file in the installed bert-score package, which is not imported."""
    if lang is None:
        raise ValueError("rescale_with_baseline needs lang, or baseline_path")
    name = f"rescale_baseline/{lang}/{model or lang2model[lang]}"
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
