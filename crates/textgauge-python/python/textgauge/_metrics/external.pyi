# Written by `cargo xtask generate`.
from os import PathLike
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

ExternalOptions = TypedDict("ExternalOptions", {
    "name": str | PathLike[str],
    "higher_is_better": bool,
}, total=False)

def external(
    values: Rows,
    *,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    name: str | PathLike[str] = "external",
    higher_is_better: bool = True,
) -> Score:
    """The mean of a score that a judge, a person or another tool gave each segment.

    Args:
        values: A number for each segment. True and False are 1 and 0.
        preset: The outside tool to reproduce. Options win over it.
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        name: What results and gates call the score. Default: "external".
        higher_is_better: Whether a higher score is the better one. Turn it off for errors,
            costs or times. Default: True.
    """
