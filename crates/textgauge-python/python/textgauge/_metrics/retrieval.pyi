# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

RetrievalOptions = TypedDict("RetrievalOptions", {
    "measures": str | PathLike[str] | Sequence[str | PathLike[str]],
    "relevance_level": int,
    "gain": Literal["linear", "exponential"],
    "missing_queries": Literal["zero", "skip"],
    "judged_only": bool,
    "single_precision": bool,
}, total=False)

def retrieval(
    qrels: Rows,
    run: Rows,
    *,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    measures: str | PathLike[str] | Sequence[str | PathLike[str]] = ["ndcg@10", "map", "mrr", "recall@100", "p@10", "r_precision"],
    relevance_level: int = 1,
    gain: Literal["linear", "exponential"] = "linear",
    missing_queries: Literal["zero", "skip"] = "zero",
    judged_only: bool = False,
    single_precision: bool = False,
) -> Scores:
    """nDCG, MAP, MRR, precision and recall of ranked documents, as means over queries.

    Documents rank by falling score, and equal scores by falling id, as in trec_eval. An
    unjudged document is not relevant. Each score runs from 0 to 1. A query without judgments is
    left out.

    Args:
        qrels: For each query, by its id or in a list: the grade of each judged document, or the
            ids of the relevant ones.
        run: For each query: the score of each retrieved document, or their ids, the best first.
        preset: The outside tool to reproduce. Options win over it.
            "trec-eval": trec_eval 9.0.8 and pytrec-eval-terrier 0.5.11
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        measures: The scores to give: ndcg, map, mrr, p, recall, hit_rate, r_precision or bpref,
            each with a cutoff if you like, as in ndcg@10. Default: ["ndcg@10", "map", "mrr",
            "recall@100", "p@10", "r_precision"].
        relevance_level: The lowest grade that counts as relevant. nDCG uses the grades
            themselves. Default: 1.
        gain: What a document's grade is worth to nDCG. Default: "linear".
            "linear": The grade, as in trec_eval.
            "exponential": 2 to the power of the grade, less 1, as in learning to rank.
        missing_queries: What becomes of a judged query that the run lacks. Default: "zero".
            "zero": It scores 0.
            "skip": It is left out, which rewards a system for dropping hard queries.
        judged_only: Remove unjudged documents from each ranking first. Default: False.
        single_precision: Round scores to 32 bits, so that close ones tie. Default: False.
    """
