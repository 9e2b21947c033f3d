# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

MeteorOptions = TypedDict("MeteorOptions", {
    "variant": Literal["original", "universal"],
    "alpha": float,
    "beta": float,
    "gamma": float,
    "stages": Literal["exact", "stem", "synonym", "paraphrase"] | Sequence[Literal["exact", "stem", "synonym", "paraphrase"]],
    "stemmer": Literal["porter", "arabic", "armenian", "basque", "catalan", "czech", "danish", "dutch", "english", "esperanto", "estonian", "finnish", "french", "german", "greek", "hindi", "hungarian", "indonesian", "irish", "italian", "lithuanian", "nepali", "norwegian", "persian", "polish", "portuguese", "romanian", "russian", "serbian", "sesotho", "spanish", "swedish", "tamil", "turkish", "ukrainian", "yiddish"],
    "synonyms": str | PathLike[str] | None,
    "synonym_lookup": Literal["words", "stems"],
    "search": Literal["best", "greedy"],
    "data": str | PathLike[str] | None,
    "weights": float | Sequence[float] | None,
    "delta": float | None,
    "retokenize": bool,
    "tokenize": Literal["auto", "unicode", "whitespace", "13a", "char", "jieba", "ptb", "treebank", "long-words"],
    "lowercase": bool,
    "nfc": bool,
    "blank_references": Literal["missing", "empty"],
    "aggregate": Literal["pooled", "mean"],
}, total=False)

def meteor(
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
    variant: Literal["original", "universal"] = "original",
    alpha: float = 0.9,
    beta: float = 3.0,
    gamma: float = 0.5,
    stages: Literal["exact", "stem", "synonym", "paraphrase"] | Sequence[Literal["exact", "stem", "synonym", "paraphrase"]] = ["exact", "stem", "synonym"],
    stemmer: Literal["porter", "arabic", "armenian", "basque", "catalan", "czech", "danish", "dutch", "english", "esperanto", "estonian", "finnish", "french", "german", "greek", "hindi", "hungarian", "indonesian", "irish", "italian", "lithuanian", "nepali", "norwegian", "persian", "polish", "portuguese", "romanian", "russian", "serbian", "sesotho", "spanish", "swedish", "tamil", "turkish", "ukrainian", "yiddish"] = "porter",
    synonyms: str | PathLike[str] | None = None,
    synonym_lookup: Literal["words", "stems"] = "words",
    search: Literal["best", "greedy"] = "best",
    data: str | PathLike[str] | None = None,
    weights: float | Sequence[float] | None = None,
    delta: float | None = None,
    retokenize: bool = False,
    tokenize: Literal["auto", "unicode", "whitespace", "13a", "char", "jieba", "ptb", "treebank", "long-words"] = "auto",
    lowercase: bool = True,
    nfc: bool = True,
    blank_references: Literal["missing", "empty"] = "missing",
    aggregate: Literal["pooled", "mean"] = "pooled",
) -> Score:
    """METEOR: the words that match exactly, by stem or as synonyms, with a penalty for disorder.

    From Banerjee and Lavie (2005). It runs from 0 to 1, and an empty side scores 0. Captioning
    papers report Meteor 1.5, whose scores are far lower: that is preset meteor-1.5.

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
            "meteor-1.5": Meteor 1.5 with -l en -norm
            "coco": pycocoevalcap 1.2
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        variant: The metric of 2005, or Meteor 1.5. Default: "original".
            "original": Each stage links what the last left over, and all links count alike.
            "universal": Meteor 1.5 for English: a beam search over all stages, with weights. It
                needs data.
        alpha: The share of recall in the harmonic mean of precision and recall. Default: 0.9.
        beta: The power of chunks per match in the penalty. Default: 3.0.
        gamma: The largest penalty. Default: 0.5.
        stages: The ways to match words, in order. Default: ["exact", "stem", "synonym"].
            "exact": They are the same.
            "stem": They have the same stem.
            "synonym": They share a sense.
            "paraphrase": They are phrases that Meteor 1.5 lists as paraphrases.
        stemmer: The stemmer: porter, or a language's. For any but English, WordNet is not used.
            Default: "porter".
            "porter"
            "arabic"
            "armenian"
            "basque"
            "catalan"
            "czech"
            "danish"
            "dutch"
            "english"
            "esperanto"
            "estonian"
            "finnish"
            "french"
            "german"
            "greek"
            "hindi"
            "hungarian"
            "indonesian"
            "irish"
            "italian"
            "lithuanian"
            "nepali"
            "norwegian"
            "persian"
            "polish"
            "portuguese"
            "romanian"
            "russian"
            "serbian"
            "sesotho"
            "spanish"
            "swedish"
            "tamil"
            "turkish"
            "ukrainian"
            "yiddish"
        synonyms: A file of synonyms in place of WordNet: one group a line, or a Cilin or Open
            Multilingual Wordnet file. Default: None.
        synonym_lookup: What is looked up for synonyms. Default: "words".
            "words": Both words, so "big" matches "large".
            "stems": The hypothesis's stem, which must list the reference's; "big" does not list
                "larg".
        search: How a stage chooses where a word could match several. Default: "best".
            "best": The most links, then the fewest crossings, then the fewest chunks.
            "greedy": From the last word back, each takes the last free word that fits.
        data: For Meteor 1.5, the folder of that tool or of the pycocoevalcap package, for its
            word lists and paraphrases. Default: None.
        weights: For Meteor 1.5, the weight of each of the stages. If not set: 1, 0.6, 0.8 and
            0.6 for exact, stem, synonym and paraphrase. Default: None.
        delta: For Meteor 1.5, the weight of a content word (0.75 if not set); a function word
            has the rest. Default: None.
        retokenize: For Meteor 1.5, cut the tokens again at punctuation and hyphens, as its
            -norm does. Default: False.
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
        aggregate: How segments make the corpus score. Default: "pooled".
            "pooled": One score from the summed counts.
            "mean": The mean of the segments' scores.
    """
