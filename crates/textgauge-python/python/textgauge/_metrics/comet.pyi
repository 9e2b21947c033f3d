# Written by `cargo xtask generate`.
from os import PathLike
from typing import Any
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

CometOptions = TypedDict("CometOptions", {
    "model": str | PathLike[str],
    "revision": str | PathLike[str] | None,
}, total=False)

def comet(
    hyps: Hypotheses,
    refs: References | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    clean: Names | None = None,
    replace: Replacements | None = None,
    sources: Texts | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    model: str | PathLike[str] = "Unbabel/wmt22-comet-da",
    revision: str | PathLike[str] | None = None,
) -> Any:
    """COMET: a translation's quality, as a model predicts it that learnt from people's ratings.

    From Rei and others (2020). It takes the source, and references unless the model needs none.
    It runs on the CPU, and downloads its model on first use. A segment scores the mean over its
    references, and the corpus the mean over segments.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        sources: For each segment, the text that the hypothesis was made from. Required.
        preset: The outside tool to reproduce. Options win over it.
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        model: A COMET model: its name on the Hugging Face Hub, its folder, or a checkpoint in
            that folder. Default: "Unbabel/wmt22-comet-da".
        revision: The model's branch, tag or commit on the hub: by default main. Default: None.
    """
