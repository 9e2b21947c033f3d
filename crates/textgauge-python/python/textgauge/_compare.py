"""Comparisons of systems, reproduction from a signature, and shards."""

from __future__ import annotations

from ._native import compare as _native
from ._native.compare import Report, reproduce, save_stats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from os import PathLike
    from typing import Literal, TypeAlias

    from ._native import Hypotheses, Names, References, ReferenceSets, Score, Scores, Texts

    System: TypeAlias = Hypotheses | Score | Scores

__all__ = ["Report", "analyse", "compare", "leaderboard", "merge_stats", "reproduce", "save_stats"]

# The arguments of a study that not every function has.
_UNSET = {"leaderboard": False, "significance": None, "test": None}


def compare(
    baseline: System,
    candidates: System | dict[str, System],
    refs: References | None = None,
    metrics: Names | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    sources: Texts | None = None,
    preset: Names | None = None,
    test: Literal["bootstrap", "randomization"] | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    groups: Iterable[object] | None = None,
    clusters: Iterable[object] | None = None,
    by_length: bool = False,
    examples: int | None = None,
    ids: Iterable[object] | None = None,
    threads: int | None = None,
    **options: object,
) -> Report:
    """Test whether candidates score differently from a baseline, and show where.

    References, metrics, preset and options are as in `score`.

    Args:
        baseline: Its hypotheses, or its result from any function that was given `ci=True`.
        candidates: The same for one system, called "candidate", or a dict of them by name.
        sources: What each hypothesis was made from. Examples show it, whatever the metrics.
        test: The paired test: by default the bootstrap, or randomization under 50 segments.
        resamples: By default 1,000 for the bootstrap and 10,000 for randomization, or more for
            many tests.
        seed: Of the resampling. The default is fixed, and the same as the program's.
        groups: Each segment's group. Every group is also scored on its own.
        clusters: Each segment's document, speaker or problem. Those are resampled whole.
        by_length: Also score each range of reference lengths.
        examples: How many of the segments that lost and gained most to keep; by default 3.
        ids: What examples call each segment; by default its position, from 1.
        threads: The most threads to use. No choice changes a figure.
    """
    if _lists_texts(candidates) and not _lists_texts(baseline):
        raise TypeError('candidates is a list of lists; name several as in {"new": hyps}')
    named = candidates if isinstance(candidates, dict) else {"candidate": candidates}
    systems = [("baseline", baseline), *((str(name), given) for name, given in named.items())]
    if not named or len({name for name, _ in systems}) < len(systems):
        raise ValueError('give one or more candidates, with distinct names other than "baseline"')
    return _native.study(systems, {**_UNSET, **locals()})


def leaderboard(
    systems: Mapping[str, System],
    refs: References | None = None,
    metrics: Names | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    sources: Texts | None = None,
    preset: Names | None = None,
    significance: float | None = None,
    test: Literal["bootstrap", "randomization"] | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    groups: Iterable[object] | None = None,
    clusters: Iterable[object] | None = None,
    by_length: bool = False,
    examples: int | None = None,
    ids: Iterable[object] | None = None,
    threads: int | None = None,
    **options: object,
) -> Report:
    """Rank systems, with every pair tested on the same resamples.

    The report lists the systems from the best on the first score. Each score has a `rank`, which
    is 1 + the number of systems that are significantly better, and its tests as `pairs`. The other
    arguments are those of `compare`.

    Args:
        systems: By name, each one's hypotheses, or its result from a function with `ci=True`.
        significance: The level for p-values, once corrected for all pairs; by default 0.05.
    """
    if not hasattr(systems, "items"):
        raise TypeError('systems must be a dict, as in {"old": hyps, "new": other_hyps}')
    named = [(str(name), given) for name, given in systems.items()]
    if len({name for name, _ in named}) < len(named):
        raise ValueError("the systems must have distinct names")
    return _native.study(named, {**locals(), "leaderboard": True})


def _lists_texts(system: object) -> bool:
    """Whether the first segment of `system` is a list of strings."""
    first = system[0] if isinstance(system, list) and system else None
    return isinstance(first, list) and all(isinstance(item, str) for item in first)


def analyse(
    system: System,
    refs: References | None = None,
    metrics: Names | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    sources: Texts | None = None,
    preset: Names | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    groups: Iterable[object] | None = None,
    clusters: Iterable[object] | None = None,
    by_length: bool = False,
    examples: int | None = None,
    ids: Iterable[object] | None = None,
    threads: int | None = None,
    **options: object,
) -> Report:
    """Intervals, groups and the worst segments of one system, which the report calls "system".

    The arguments are those of `compare`.
    """
    return _native.study([("system", system)], {**_UNSET, **locals()})


def merge_stats(paths: Iterable[str | PathLike[str]], *, system: str | None = None) -> Scores:
    """The scores of the files that `save_stats` or `--save-stats` wrote, as one run gives them.

    If the files hold several systems, `system` names one as the first file does.
    """
    if isinstance(paths, str) or hasattr(paths, "__fspath__"):
        raise TypeError("paths is one path; give a list of them")
    found = dict(_native.merge_files(list(paths)))
    if system is None and len(found) == 1:
        return found.popitem()[1]
    if system is None or system not in found:
        raise ValueError(f"choose one of the systems {list(found)} with system=")
    return found[system]
