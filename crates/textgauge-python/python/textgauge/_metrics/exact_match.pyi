# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

ExactMatchOptions = TypedDict("ExactMatchOptions", {
    "lowercase": bool,
    "nfc": bool,
    "remove_punctuation": Literal["auto", "ascii", "all", "none"],
    "remove_articles": bool,
    "split_unspaced": bool,
    "keep_something": bool,
}, total=False)

def exact_match(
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
    lowercase: bool = True,
    nfc: bool = True,
    remove_punctuation: Literal["auto", "ascii", "all", "none"] = "auto",
    remove_articles: bool = True,
    split_unspaced: bool = True,
    keep_something: bool = True,
) -> Score:
    """Exact match: the share of answers that equal one of their references, once normalised.

    From SQuAD (Rajpurkar et al., 2016). Case, punctuation, articles and spacing do not count,
    but the marks in numbers and formulas do.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "squad": SQuAD 2.0's evaluation script
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        lowercase: Ignore case. Default: True.
        nfc: Compose text to Unicode NFC, so that both ways to write an accent are equal.
            Default: True.
        remove_punctuation: Which punctuation is deleted. Default: "auto".
            "auto": That of any script, but not the marks of numbers and formulas; 1,000.0 is
                1000.
            "ascii": ASCII punctuation and symbols, as in SQuAD.
            "all": Those, and all Unicode punctuation.
            "none": None.
        remove_articles: Delete the words a, an and the. Default: True.
        split_unspaced: Take each character of Chinese, Japanese or Thai for a word. Default:
            True.
        keep_something: Keep an article that stands before no word, as in "vitamin A", and the
            punctuation of a text that has nothing else. Default: True.
    """
