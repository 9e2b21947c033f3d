# Written by `cargo xtask generate`.
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

WerOptions = TypedDict("WerOptions", {
    "tokenize": Literal["mixed", "whitespace", "ascii-whitespace", "space", "wenet"],
    "lowercase": bool,
    "lowercase_ascii": bool,
    "remove_punctuation": bool,
    "join_at_punctuation": bool,
    "nfc": bool,
    "split": Literal["jiwer", "kaldi", "wenet", "sclite"],
    "alternatives": bool,
    "keywords": str | PathLike[str] | None,
    "blank_references": Literal["missing", "empty"],
}, total=False)

def wer(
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
    tokenize: Literal["mixed", "whitespace", "ascii-whitespace", "space", "wenet"] = "mixed",
    lowercase: bool = False,
    lowercase_ascii: bool = False,
    remove_punctuation: bool = False,
    join_at_punctuation: bool = False,
    nfc: bool = True,
    split: Literal["jiwer", "kaldi", "wenet", "sclite"] = "jiwer",
    alternatives: bool = False,
    keywords: str | PathLike[str] | None = None,
    blank_references: Literal["missing", "empty"] = "missing",
) -> Score:
    """Word error rate: the edits that turn the reference into the hypothesis, per reference word.

    Each Chinese character counts as a word. Lower is better, and it can pass 1.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "jiwer": jiwer 4.0.0
            "kaldi": kaldialign 0.12.0
            "sclite": sclite 2.10
            "wenet": WeNet's compute-wer.py by character, at commit 0154699
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        tokenize: How text is cut into words. Default: "mixed".
            "mixed": At whitespace and the dividers of Tibetan and Ethiopic, and around each
                character of Chinese, Japanese or Thai.
            "whitespace": At whitespace.
            "ascii-whitespace": At ASCII whitespace, so not at a no-break space.
            "space": At a space, or at two or more whitespace characters, so not at a single
                tab.
            "wenet": As WeNet's script does: each letter without case, and each run of ASCII, in
                capitals and without `<tags>` or some punctuation.
        lowercase: Lower-case the text. Default: False.
        lowercase_ascii: Lower-case only the letters A to Z. Default: False.
        remove_punctuation: Remove punctuation. A mark between words leaves a space, and one in
            a number stays. Default: False.
        join_at_punctuation: Let `remove_punctuation` delete every mark and leave no space, so
            that 3.5 is 35. Default: False.
        nfc: Compose the text to Unicode normal form C. Default: True.
        split: Which alignment gives the counts of substitutions, deletions and insertions.
            Default: "jiwer".
            "jiwer": The fewest errors, with ties as in jiwer and RapidFuzz.
            "kaldi": The fewest errors, with ties as in Kaldi.
            "wenet": The fewest errors, with ties as in WeNet.
            "sclite": A substitution costs 4 and the others 3, so there may be more than the
                fewest errors.
        alternatives: Read `{ a / b }` in a reference as a choice, and `@` as no word. Default:
            False.
        keywords: A file of words and phrases, one a line. It adds the error rate on them and on
            the rest. Default: None.
        blank_references: What a reference that is empty or all whitespace means. Default:
            "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
    """
