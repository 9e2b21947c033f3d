# Written by `cargo xtask generate`.
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

TfidfOptions = TypedDict("TfidfOptions", {
    "tf": Literal["relative", "count", "log"],
    "idf": Literal["plain", "plus-one", "smooth"],
    "min_df": int,
    "min_order": int,
    "max_order": int,
    "unit_length": bool,
    "fit_on": Literal["references", "all"],
    "table": str | PathLike[str] | None,
    "tokenize": Literal["auto", "unicode", "whitespace", "13a", "char", "jieba", "ptb", "treebank", "long-words"],
    "lowercase": bool,
    "nfc": bool,
    "blank_references": Literal["missing", "empty"],
}, total=False)

def tfidf(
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
    tf: Literal["relative", "count", "log"] = "relative",
    idf: Literal["plain", "plus-one", "smooth"] = "plain",
    min_df: int = 0,
    min_order: int = 1,
    max_order: int = 1,
    unit_length: bool = False,
    fit_on: Literal["references", "all"] = "references",
    table: str | PathLike[str] | None = None,
    tokenize: Literal["auto", "unicode", "whitespace", "13a", "char", "jieba", "ptb", "treebank", "long-words"] = "auto",
    lowercase: bool = True,
    nfc: bool = True,
    blank_references: Literal["missing", "empty"] = "missing",
) -> Score:
    """TF-IDF: the cosine between a hypothesis and its closest reference, with rare words weighing
    most.

    It runs from 0 to 1, as a mean over the segments, and an empty hypothesis scores 0. Rarity
    is judged over all references, each a document, or by a saved table.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "sklearn": scikit-learn 1.9.1
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        tf: How a term's count in a text is weighed. Default: "relative".
            "relative": The count over the number of all terms in the text.
            "count": The count.
            "log": 1 + ln(count), which scikit-learn calls sublinear.
        idf: How the number of documents with a term, df of N, is weighed. Default: "plain".
            "plain": ln(N / df), so a term in all documents weighs nothing.
            "plus-one": ln(N / df) + 1, as scikit-learn without smooth_idf.
            "smooth": ln((1 + N) / (1 + df)) + 1, as scikit-learn.
        min_df: Ignore terms that fewer documents have. At 0 even unseen ones count, as if df
            were 1. Default: 0.
        min_order: The length of the shortest n-grams that are terms. Default: 1.
        max_order: The length of the longest. Default: 1.
        unit_length: Scale vectors to length 1. Cosines are the same either way. Default: False.
        fit_on: Which texts are the documents, if there is no table. Default: "references".
            "references": Each reference.
            "all": Each reference and each hypothesis, of all the systems in the run.
        table: A file from `textgauge fit tfidf`, whose document frequencies replace the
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
