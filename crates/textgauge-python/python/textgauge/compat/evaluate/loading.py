"""evaluate's metrics by name."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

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
    path: str,
    config_name: str | None = None,
    module_type: str | None = None,
    *,
    keep_in_memory: bool = True,
) -> EvaluationModule:
    """The metric of that name."""
    name = path.removeprefix("evaluate-metric/")
    if name not in _METRICS or module_type not in (None, "metric"):
        raise FileNotFoundError(
            f"textgauge has no {module_type or 'metric'} {path!r}, and fetches no code; "
            f"its metrics are {', '.join(_METRICS)}"
        )
    is_multilabel = config_name == "multilabel" and name in _WITH_MULTILABEL
    if config_name not in (None, "default") and not is_multilabel:
        raise NotImplementedError(f"{name} has no configuration {config_name!r} here")
    if not keep_in_memory:
        raise NotImplementedError("examples are always kept in memory; leave out keep_in_memory")
    return EvaluationModule(_MODULE_NAMES.get(name, name), _METRICS[name])


def combine(
    evaluations: Iterable[str | EvaluationModule] | Mapping[str, str | EvaluationModule],
    force_prefix: bool = False,
) -> CombinedEvaluations:
    """Several metrics as one. The keys of a dict take the place of their names."""
    given = evaluations.values() if isinstance(evaluations, Mapping) else evaluations
    modules = [load(item) if isinstance(item, str) else item for item in given]
    names = list(evaluations) if isinstance(evaluations, Mapping) else [it.name for it in modules]
    return CombinedEvaluations(modules, names, force_prefix)
