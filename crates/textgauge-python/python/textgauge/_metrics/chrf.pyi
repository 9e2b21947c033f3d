# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

ChrfOptions = TypedDict("ChrfOptions", {
    "char_order": int,
    "word_order": int,
    "beta": float,
    "lowercase": bool,
    "nfc": bool,
    "whitespace": bool,
    "eps_smoothing": bool,
    "split_unspaced": bool,
    "blank_references": Literal["missing", "empty"],
    "aggregate": Literal["pooled", "mean"],
}, total=False)

def chrf(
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
    char_order: int = 6,
    word_order: int = 0,
    beta: float = 2.0,
    lowercase: bool = False,
    nfc: bool = True,
    whitespace: bool = False,
    eps_smoothing: bool = False,
    split_unspaced: bool = True,
    blank_references: Literal["missing", "empty"] = "missing",
    aggregate: Literal["pooled", "mean"] = "pooled",
) -> Score:
    """chrF: the F-score of character n-grams, and with word_order 2 (chrF++) of word n-grams too.

    From Popović (2015, 2017). It runs from 0 to 1, and an empty hypothesis scores 0.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "sacrebleu": sacreBLEU 2.6.0
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        char_order: The length of the longest character n-grams. Default: 6.
        word_order: The length of the longest word n-grams; 2 gives chrF++. Default: 0.
        beta: How many times recall outweighs precision. Default: 2.0.
        lowercase: Ignore case. Default: False.
        nfc: Compose text to Unicode NFC, so that both ways to write an accent are equal.
            Default: True.
        whitespace: Keep whitespace in character n-grams. Default: False.
        eps_smoothing: Average the F-scores of all orders, with 1e-16 for an empty one, as
            chrF++.py and NLTK do. Default: False.
        split_unspaced: For word n-grams, take each character of Chinese, Japanese or Thai as a
            word. Default: True.
        blank_references: What a blank reference means. Default: "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
        aggregate: How segments make the corpus score. Default: "pooled".
            "pooled": One score from the summed counts.
            "mean": The mean of the segments' scores.
    """
