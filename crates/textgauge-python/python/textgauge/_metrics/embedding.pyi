# Written by `cargo xtask generate`.
from os import PathLike
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

EmbeddingOptions = TypedDict("EmbeddingOptions", {
    "model": str | PathLike[str],
    "revision": str | PathLike[str] | None,
    "prompt": str | PathLike[str] | None,
    "max_tokens": int | None,
}, total=False)

def embedding(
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
    model: str | PathLike[str] = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: str | PathLike[str] | None = None,
    prompt: str | PathLike[str] | None = None,
    max_tokens: int | None = None,
) -> Score:
    """Embedding similarity: the cosine of two texts' vectors under a sentence-transformers model.

    It runs on the CPU, and downloads its model on first use. A segment scores its closest
    reference, and the corpus score is the mean. Only the scores of one model can be compared.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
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
        model: A sentence-transformers model: its folder, or its name on the Hugging Face Hub.
            Default: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2".
        revision: The model's branch, tag or commit on the hub: by default main. Default: None.
        prompt: What goes before every text: by default the model's own prompt, or "query: " for
            E5. Default: None.
        max_tokens: The most tokens of a text that count, markers included: by default as the
            model's files say. Default: None.
    """
