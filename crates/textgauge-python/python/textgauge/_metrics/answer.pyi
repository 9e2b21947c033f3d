# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

AnswerOptions = TypedDict("AnswerOptions", {
    "kind": Literal["auto", "number", "math", "choice", "text"],
    "pattern": str | PathLike[str] | None,
    "k": int | Sequence[int],
}, total=False)

def answer(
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
    kind: Literal["auto", "number", "math", "choice", "text"] = "auto",
    pattern: str | PathLike[str] | None = None,
    k: int | Sequence[int] = [],
) -> Score:
    """The share of responses whose final answer is right: a number, a formula, a choice or words.

    The answer is taken out of the response, and out of the reference if that is a worked
    solution. A response without an answer, or with several, is wrong. A problem may have
    several samples, and then counts with their mean. Scores run from 0 to 1.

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
        kind: What sort of answer is looked for, and how it is compared. Default: "auto".
            "auto": Whichever of the others each reference is.
            "number": A number, compared exactly by value.
            "math": A formula, tuple, set, interval or matrix, in LaTeX or plain text.
            "choice": One or several letters of options.
            "text": Words, compared without case, punctuation and articles.
        pattern: A regular expression that finds the answer in a response, in place of the
            built-in rules. The last match counts: its first group that matched, or else all of
            it. Default: None.
        k: Also give pass@K and maj@K for these numbers of samples. No problem may have fewer.
            Default: [].
    """
