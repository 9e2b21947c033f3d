# Written by `cargo xtask generate`.
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

CiderOptions = TypedDict("CiderOptions", {
    "variant": Literal["d", "plain"],
    "max_order": int,
    "sigma": float,
    "table": str | PathLike[str] | None,
    "tokenize": Literal["auto", "unicode", "whitespace", "13a", "char", "jieba", "ptb", "treebank", "long-words"],
    "lowercase": bool,
    "nfc": bool,
    "blank_references": Literal["missing", "empty"],
}, total=False)

def cider(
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
    variant: Literal["d", "plain"] = "d",
    max_order: int = 4,
    sigma: float = 6.0,
    table: str | PathLike[str] | None = None,
    tokenize: Literal["auto", "unicode", "whitespace", "13a", "char", "jieba", "ptb", "treebank", "long-words"] = "auto",
    lowercase: bool = True,
    nfc: bool = True,
    blank_references: Literal["missing", "empty"] = "missing",
) -> Score:
    """CIDEr: how far a caption agrees with its references, in n-grams weighted by their rarity.

    From Vedantam et al. (2015). It runs from 0 to 10, and an empty hypothesis scores 0. Rarity
    is judged over the references of all segments, or by a saved table.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "coco": pycocoevalcap 1.2
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        variant: CIDEr-D, which papers report as CIDEr, or the plain cosine. Default: "d".
            "d": CIDEr-D: repeats count no more than in the reference, and a difference in
                length costs.
            "plain": The cosine of the TF-IDF vectors.
        max_order: The length of the longest n-grams. Default: 4.
        sigma: For CIDEr-D, the width in words of the penalty on a difference in length.
            Default: 6.0.
        table: A file from `textgauge fit cider`, whose document frequencies replace the
            references'. Default: None.
        tokenize: How text is cut into tokens. Default: "auto".
            "auto": As unicode; in METEOR, tokens that spell an entry of the synonym file are
                joined.
            "unicode": Words of any script, Chinese, Japanese and Thai by character; punctuation
                is dropped, unless a text has nothing else.
            "whitespace": Only at whitespace, for text that is already tokenized. Also called
                none.
            "13a": WMT's standard: ASCII punctuation apart, except inside numbers.
            "char": Each character but whitespace.
            "jieba": Chinese words by jieba, with punctuation.
            "ptb": The COCO caption tool's: lower-case Penn Treebank tokens, without most
                punctuation.
            "treebank": NLTK's word_tokenize, which Hugging Face evaluate applies, taking the
                text as one sentence.
            "long-words": Runs of two or more letters, digits or underscores, as in
                scikit-learn.
        lowercase: Ignore case. Default: True.
        nfc: Compose text to Unicode NFC, so that both ways to write an accent are equal.
            Default: True.
        blank_references: What a blank reference means. Default: "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
    """
