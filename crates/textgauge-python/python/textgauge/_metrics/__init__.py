"""One function for each metric in the registry. The stubs beside this file are generated."""

from __future__ import annotations

from .._native import record_metrics, score_metric, score_records, text_metrics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._native import Hypotheses, Names, References, ReferenceSets, Rows, Score, Scores


def _of_texts(name: str) -> Callable[..., Score | Scores]:
    def metric(
        hyps: Hypotheses,
        refs: References | None = None,
        *,
        reference_sets: ReferenceSets | None = None,
        preset: Names | None = None,
        per_segment: bool = False,
        ci: bool = False,
        threads: int | None = None,
        **options: object,
    ) -> Score | Scores:
        return score_metric(
            name, hyps, refs, reference_sets, preset, per_segment, ci, threads, options
        )

    return metric


def _of_records(name: str) -> Callable[..., Score | Scores]:
    def metric(
        *columns: Rows,
        preset: Names | None = None,
        per_segment: bool = False,
        ci: bool = False,
        threads: int | None = None,
        **keywords: object,
    ) -> Score | Scores:
        return score_records(name, columns, preset, per_segment, ci, threads, keywords)

    return metric


def _add(metric: Callable[..., object], name: str, parameters: str, doc: str) -> None:
    metric.__name__ = metric.__qualname__ = name
    metric.__module__ = "textgauge"
    metric.__doc__ = doc
    # help() and notebooks read this, and unlike __signature__ it needs no import of inspect.
    vars(metric)["__text_signature__"] = parameters
    globals()[name] = metric
    __all__.append(name)


__all__: list[str] = []
for _described in text_metrics():
    _add(_of_texts(_described[0]), *_described)
for _described in record_metrics():
    _add(_of_records(_described[0]), *_described)
