"""evaluate's metrics by name."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import textgauge as tg

from . import _labels, _texts, _translation
from .module import CombinedEvaluations, EvaluationModule

_METRICS: dict[str, Callable[..., Any]] = {
    "accuracy": _labels.accuracy,
    "bertscore": _texts.bertscore,
    "bleu": _translation.bleu,
    "cer": _texts.cer,
    "chrf": _translation.chrf,
    "exact_match": _texts.exact_match,
    "f1": partial(_labels.of_classes, "f1"),
    "google_bleu": _translation.google_bleu,
    "matthews_correlation": _labels.matthews_correlation,
    "meteor": _translation.meteor,
    "precision": partial(_labels.of_classes, "precision"),
    "recall": partial(_labels.of_classes, "recall"),
    "rouge": _texts.rouge,
    "sacrebleu": _translation.sacrebleu,
    "seqeval": _labels.seqeval,
    "squad": _texts.squad,
    "ter": _translation.ter,
    "wer": _texts.wer,
}
_WITH_MULTILABEL = ("accuracy", "f1", "precision", "recall")

# A module's name shows in the keys of `combine`, and for these it is not the one that loads it.
_MODULE_NAMES = {"bertscore": "bert_score", "chrf": "chr_f"}


def list_evaluation_modules() -> list[str]:
    """The names that `load` takes."""
    return list(_METRICS)


def load(
    path: str | os.PathLike[str],
    config_name: str | None = None,
    module_type: str | None = None,
    process_id: int = 0,
    num_process: int = 1,
    cache_dir: str | None = None,
    experiment_id: str | None = None,
    keep_in_memory: bool = False,
    *,
    seed: int | None = None,
) -> EvaluationModule:
    """The metric of that name, or the one that a local copy of its script is named after.

    `cache_dir`, `experiment_id` and `keep_in_memory` keep evaluate's files of examples out of the
    way of other runs. Here no file is written, so that holds whatever they are.
    """
    name = _name_of(os.fspath(path))
    if name not in _METRICS or module_type not in (None, "metric"):
        raise FileNotFoundError(
            f"textgauge has no {module_type or 'metric'} {path!r}, and fetches no code; its "
            f"metrics are {', '.join(_METRICS)}. For others keep the real evaluate, by giving "
            "install() the names of the other packages"
        )
    is_multilabel = config_name == "multilabel" and name in _WITH_MULTILABEL
    if config_name not in (None, "default") and not is_multilabel:
        raise NotImplementedError(f"{name} has no configuration {config_name!r} here")
    if (process_id, num_process) != (0, 1):
        raise NotImplementedError("num_process must be 1; gather the examples in one process")
    return EvaluationModule(_MODULE_NAMES.get(name, name), _METRICS[name], seed)


def _name_of(path: str) -> str:
    """Harnesses that work offline, such as OpenCompass, give the path of a script or its folder."""
    name = path.removeprefix("evaluate-metric/")
    stem = Path(path).name.removesuffix(".py")
    if name in _METRICS or stem not in _METRICS or not os.path.exists(path):
        return name
    warnings.warn(
        f"{path} is not run, so any change to it is lost; textgauge's {stem} stands in for it",
        tg.OptionWarning,
        stacklevel=3,
    )
    return stem


def combine(
    evaluations: Iterable[str | EvaluationModule] | Mapping[str, str | EvaluationModule],
    force_prefix: bool = False,
) -> CombinedEvaluations:
    """Several metrics as one. The keys of a dict take the place of their names."""
    given = evaluations.values() if isinstance(evaluations, Mapping) else evaluations
    modules = [load(item) if isinstance(item, str) else item for item in given]
    names = list(evaluations) if isinstance(evaluations, Mapping) else [it.name for it in modules]
    return CombinedEvaluations(modules, names, force_prefix)
