# Written by `cargo xtask generate`.
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

ConsistencyOptions = TypedDict("ConsistencyOptions", {
    "model": str | PathLike[str],
    "revision": str | PathLike[str] | None,
    "chunks": Literal["sentences", "paragraphs"],
    "min_characters": int,
    "source_chunks": int | None,
    "max_tokens": int | None,
}, total=False)

def consistency(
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
    model: str | PathLike[str] = "FacebookAI/roberta-large-mnli",
    revision: str | PathLike[str] | None = None,
    chunks: Literal["sentences", "paragraphs"] = "sentences",
    min_characters: int = 1,
    source_chunks: int | None = None,
    max_tokens: int | None = None,
) -> Score:
    """Consistency: whether a summary's sentences follow from its source, by SummaC's zero-shot
    score.

    From Laban and others (2022). A model of entailment reads each sentence of the summary
    beside each of the source. The sentence scores its strongest entailment less its strongest
    contradiction, from -1 to 1. It runs on the CPU, and downloads its model on first use.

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
            "summac": SummaCZS of summac 0.0.4
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        model: A model with the labels entailment and contradiction: its folder, or its name on
            the Hugging Face Hub. The default knows only English. Default:
            "FacebookAI/roberta-large-mnli".
        revision: The model's branch, tag or commit on the hub: by default main. Default: None.
        chunks: What both texts are cut into. Default: "sentences".
            "sentences": The sentences of each line, if they hold a letter or a digit.
            "paragraphs": What lies between blank lines or, in a text with none, each line.
        min_characters: Leave out chunks with fewer characters. Default: 1.
        source_chunks: Use only so many chunks of the source: by default all. Default: None.
        max_tokens: The most tokens of a pair of chunks, markers included: by default the
            model's limit. Default: None.
    """
