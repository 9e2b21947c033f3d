# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

BertscoreOptions = TypedDict("BertscoreOptions", {
    "model": str | PathLike[str] | None,
    "revision": str | PathLike[str] | None,
    "lang": str | PathLike[str] | None,
    "layer": int | None,
    "measures": Literal["precision", "recall", "f1"] | Sequence[Literal["precision", "recall", "f1"]],
    "idf": bool,
    "table": str | PathLike[str] | None,
    "zero_weights": Literal["equal", "undefined"],
    "baseline": str | PathLike[str] | None,
    "baseline_values": float | Sequence[float] | None,
    "long_texts": Literal["windows", "cut"],
    "leading_space": bool,
    "normalize": Literal["always", "word-piece"],
    "blank_references": Literal["missing", "empty"],
}, total=False)

def bertscore(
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
    model: str | PathLike[str] | None = None,
    revision: str | PathLike[str] | None = None,
    lang: str | PathLike[str] | None = None,
    layer: int | None = None,
    measures: Literal["precision", "recall", "f1"] | Sequence[Literal["precision", "recall", "f1"]] = ["f1"],
    idf: bool = False,
    table: str | PathLike[str] | None = None,
    zero_weights: Literal["equal", "undefined"] = "equal",
    baseline: str | PathLike[str] | None = None,
    baseline_values: float | Sequence[float] | None = None,
    long_texts: Literal["windows", "cut"] = "windows",
    leading_space: bool = True,
    normalize: Literal["always", "word-piece"] = "always",
    blank_references: Literal["missing", "empty"] = "missing",
) -> Score:
    """BERTScore: how well the tokens of two texts match, by the cosines of an encoder's
    embeddings.

    From Zhang and others (2020). It runs on the CPU, and downloads its model on first use. The
    corpus score is the mean over segments, and a blank text scores 0. Unless rescaled, scores
    crowd below 1, and only those of one model and layer can be compared.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "bert-score": bert-score 0.3.13 with transformers 4
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        model: An encoder such as BERT or RoBERTa: its folder, or its name on the Hugging Face
            Hub. By default that of lang, or else multilingual BERT. Default: None.
        revision: The model's branch, tag or commit on the hub: by default main. Default: None.
        lang: A language code, which picks the model as bert-score does: roberta-large for en,
            bert-base-chinese for zh, and multilingual BERT for most others. Default: None.
        layer: The block whose output is compared, where 0 is the embeddings. By default the one
            that bert-score's authors found best for the model. Default: None.
        measures: The scores to give. Details hold the mean of all three anyway. Default:
            ["f1"].
            "precision": The score bertscore_precision: how well the hypothesis's tokens are
                matched.
            "recall": The score bertscore_recall: how well the reference's tokens are matched.
            "f1": The score bertscore: the harmonic mean of the two.
        idf: Weigh each token by its inverse document frequency among all references. Default:
            False.
        table: Take the idf weights from this file, which `textgauge fit bertscore` wrote.
            Default: None.
        zero_weights: What to do when all tokens of a text weigh 0, as with idf and a single
            reference. Default: "equal".
            "equal": Weigh them equally.
            "undefined": Leave its precision or recall undefined, and score F1 as 0.
        baseline: Rescale by a baseline file like those of bert-score, with the columns
            LAYER,P,R,F. Default: None.
        baseline_values: Rescale by these baselines of precision, recall and F1, in place of a
            file. Default: None.
        long_texts: What to do with a text that is longer than the model's limit. Default:
            "windows".
            "windows": Encode all of it, in overlapping windows.
            "cut": Leave out what does not fit, with a warning.
        leading_space: For RoBERTa, put a space before the text, so that its first word is
            encoded like any other. bert-score does under transformers 4, but not under 5.
            Default: True.
        normalize: When to compose text to Unicode NFC, so that both ways to write an accent are
            equal. Default: "always".
            "always": For every model.
            "word-piece": Only for BERT's kind of tokenizer, as the Python tokenizers of
                transformers do.
        blank_references: What a blank reference means. Default: "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
    """
