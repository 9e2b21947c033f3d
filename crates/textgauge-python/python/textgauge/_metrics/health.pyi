# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

HealthOptions = TypedDict("HealthOptions", {
    "blank_references": Literal["missing", "empty"],
}, total=False)

def health(
    hyps: Hypotheses,
    refs: References | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    clean: Names | None = None,
    replace: Replacements | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    blank_references: Literal["missing", "empty"] = "missing",
) -> Scores:
    """Health: the shares of outputs that are empty, loop, have the wrong script or never stop
    reasoning.

    The scores are `empty`, `looping`, `wrong_script`, `unclosed` and `length_ratio`, which is
    the outputs' characters over those of the references. Without references, `wrong_script` and
    `length_ratio` are undefined.

    Args:
        hyps: For each problem a string, a chat, or a list of samples. A bare string is one
            problem.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        blank_references: What a blank reference means. Default: "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
    """
