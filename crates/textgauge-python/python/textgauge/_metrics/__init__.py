"""One function for each text metric in the registry. The stubs beside this file are generated."""

from __future__ import annotations

from .._native import score_metric, text_metrics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._native import Names, References, ReferenceSets, Score, Scores, Texts


def _function(name: str, parameters: str, doc: str) -> Callable[..., Score | Scores]:
    def metric(
        hyps: Texts,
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

    metric.__name__ = metric.__qualname__ = name
    metric.__module__ = "textgauge"
    metric.__doc__ = doc
    # help() and notebooks read this, and unlike __signature__ it needs no import of inspect.
    vars(metric)["__text_signature__"] = parameters
    return metric


_functions = {described[0]: _function(*described) for described in text_metrics()}
globals().update(_functions)
__all__ = list(_functions)
