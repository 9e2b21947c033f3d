# Written by `cargo xtask generate`.
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

SelfBleuOptions = TypedDict("SelfBleuOptions", {
    "tokenize": Literal["auto", "13a", "intl", "zh", "char", "whitespace", "unicode", "ascii", "jieba", "ptb", "ja-mecab", "ko-mecab", "sentencepiece", "flores101", "flores200", "spBLEU-1K"],
    "tokenizer_model": str | PathLike[str] | None,
    "lowercase": bool,
    "nfc": bool,
    "max_order": int,
    "smooth": Literal["none", "tiny", "floor", "add-k", "add-one", "exp", "exp-length", "epsilon"],
    "smooth_value": float | None,
    "pad_totals": bool,
    "blank_references": Literal["missing", "empty"],
}, total=False)

def self_bleu(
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
    tokenize: Literal["auto", "13a", "intl", "zh", "char", "whitespace", "unicode", "ascii", "jieba", "ptb", "ja-mecab", "ko-mecab", "sentencepiece", "flores101", "flores200", "spBLEU-1K"] = "auto",
    tokenizer_model: str | PathLike[str] | None = None,
    lowercase: bool = False,
    nfc: bool = True,
    max_order: int = 4,
    smooth: Literal["none", "tiny", "floor", "add-k", "add-one", "exp", "exp-length", "epsilon"] = "exp",
    smooth_value: float | None = None,
    pad_totals: bool = False,
    blank_references: Literal["missing", "empty"] = "missing",
) -> Score:
    """Self-BLEU: the mean BLEU of each hypothesis against all the others, so lower is more varied.

    From Zhu et al. (2018). It takes no references and runs from 0 to 1. It rises as hypotheses
    are added, so compare only sets of the same size.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "nltk": NLTK 3.10.4
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        tokenize: How text is cut into tokens. Default: "auto".
            "auto": What suits the metric and the script. ROUGE takes unicode; the others pick
                13a, zh or char for each segment from its references, and split any script
                without spaces that those have.
            "13a": WMT's standard: ASCII punctuation apart, except inside numbers.
            "intl": All Unicode punctuation and symbols apart.
            "zh": sacreBLEU's for Chinese: each Han character apart, and punctuation as in 13a.
            "char": Each character but whitespace.
            "whitespace": Only at whitespace, for text that is already tokenized. Also called
                none.
            "unicode": Words of any script, Chinese, Japanese and Thai by character; punctuation
                is dropped, unless a text has nothing else.
            "ascii": Runs of ASCII letters and digits; all else is dropped.
            "jieba": Chinese words by jieba, with punctuation.
            "ptb": The COCO caption tool's: lower-case Penn Treebank tokens, without most
                punctuation.
            "ja-mecab": Japanese words by MeCab, with the IPA dictionary.
            "ko-mecab": Korean morphemes by MeCab, with mecab-ko-dic.
            "sentencepiece": The pieces of the SentencePiece model in tokenizer_model.
            "flores101": SentencePiece with sacreBLEU's copy of the FLORES-101 model. Also
                called spm.
            "flores200": The same with that of FLORES-200.
            "spBLEU-1K": The same with that of spBLEU-1K.
        tokenizer_model: The folder of MeCab's dictionary, or SentencePiece's model file.
            Default: None.
        lowercase: Ignore case. Default: False.
        nfc: Compose text to Unicode NFC, so that both ways to write an accent are equal.
            Default: True.
        max_order: The length of the longest n-grams. Default: 4.
        smooth: What stands in for the precision of an order without a match. Default: "exp".
            "none": Nothing, so the score is 0.
            "tiny": The smallest positive number, so the score is next to 0. Also called
                method0.
            "floor": smooth_value matches. Also called method1.
            "add-k": smooth_value is added to the matches and the total of every order from 2.
                Also called method2.
            "add-one": 1 is added to the matches and the total of every order, so the score is
                above 0.
            "exp": Half a match for the first such order, a quarter for the next, and so on.
                Also called method3.
            "exp-length": As exp, times a fifth of the logarithm of the hypotheses' length. Also
                called method4.
            "epsilon": 1e-15 is added to every numerator and 1e-9 to every denominator, the
                length ratio's too.
        smooth_value: The constant of floor smoothing (0.1 if not set) or of add-k (1). Default:
            None.
        pad_totals: Count one n-gram where a hypothesis is too short to have any, in place of
            leaving the order out. Default: False.
        blank_references: What a blank hypothesis means as a reference of the others. Default:
            "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
    """
