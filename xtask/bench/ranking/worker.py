"""Times one tool on a run and its judgments: worker.py TOOL files|dictionaries RUN QRELS"""

import sys
from pathlib import Path
from statistics import fmean
from typing import Any

import pytrec_eval
from timing import report

tool, source, run_path, qrels_path = sys.argv[1:]
OURS = ["ndcg@10", "map", "mrr", "recall@100"]
THEIRS = ["ndcg_cut_10", "map", "recip_rank", "recall_100"]


def read() -> tuple[Any, Any]:
    with Path(qrels_path).open() as qrels, Path(run_path).open() as run:
        return pytrec_eval.parse_qrel(qrels), pytrec_eval.parse_run(run)


def their_means(qrels: Any, run: Any) -> list[float]:
    by_query = pytrec_eval.RelevanceEvaluator(qrels, THEIRS).evaluate(run)
    return [fmean(values[name] for values in by_query.values()) for name in THEIRS]


if source == "files":
    report(lambda: their_means(*read()), list)
elif tool == "textgauge":
    import textgauge as tg

    qrels, run = read()
    report(
        lambda: tg.retrieval(qrels, run, measures=OURS, preset="trec-eval", threads=1),
        lambda scores: [scores[name].score for name in OURS],
    )
else:
    qrels, run = read()
    report(lambda: their_means(qrels, run), list)
