"""Times one tool on one job of resampling: worker.py TOOL JOB ARGUMENT...

Only the scores are compared, since resampled figures agree just within sampling error.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import lines, report

import textgauge as tg

RESAMPLES = 1000
ROUGE_TYPES = ["rouge1", "rouge2", "rougeL"]

tool, job, *arguments = sys.argv[1:]
random = np.random.default_rng(1)


def guesses(gold: NDArray[np.int64], classes: int) -> NDArray[np.int64]:
    is_guessed = random.random(len(gold)) < 0.2
    return np.where(is_guessed, random.integers(classes, size=len(gold)), gold)


def labels(rows: str, classes_given: str) -> None:
    classes = int(classes_given)
    gold = random.integers(classes, size=int(rows))
    pred = guesses(gold, classes)

    def with_numpy() -> list[float]:
        cells = np.bincount(gold * classes + pred, minlength=classes**2)
        drawn = random.multinomial(len(gold), cells / len(gold), size=RESAMPLES)
        matrices = np.vstack([cells, drawn]).reshape(-1, classes, classes)
        right = matrices.diagonal(axis1=1, axis2=2)
        accuracy = right.sum(axis=1) / len(gold)
        f1 = (2 * right / (matrices.sum(axis=1) + matrices.sum(axis=2))).mean(axis=1)
        np.percentile([accuracy[1:], f1[1:]], [2.5, 97.5], axis=1)
        return [accuracy[0], f1[0]]

    if tool == "textgauge":
        report(
            lambda: tg.classify(gold, pred, average="macro", ci=True, threads=1),
            lambda scores: [scores["accuracy"].score, scores["f1"].score],
        )
    else:
        report(with_numpy, list)


def rouge(hyp_file: str, ref_file: str) -> None:
    hyps, refs = lines(hyp_file), lines(ref_file)
    if tool == "textgauge":
        report(
            lambda: tg.rouge(hyps, refs, preset="rouge-score", ci=True, threads=1),
            lambda scores: [scores[name].score for name in ROUGE_TYPES],
        )
        return
    from rouge_score_rs.rouge_scorer import RougeScorer

    def with_numpy() -> list[float]:
        found = RougeScorer(ROUGE_TYPES).score_batch(refs, hyps)
        columns = [np.array([item[name].fmeasure for item in found]) for name in ROUGE_TYPES]
        drawn = random.integers(len(hyps), size=(RESAMPLES, len(hyps)))
        np.percentile([column[drawn].mean(axis=1) for column in columns], [2.5, 97.5], axis=1)
        return [column.mean() for column in columns]

    report(with_numpy, list)


def compare(metric: str, test: Any, *files: str) -> None:
    old, new, refs = map(lines, files)
    if tool == "textgauge":
        report(
            lambda: tg.compare(old, new, refs, metric, test=test, threads=1),
            lambda found: [score.score for _, scores in found.items() for score in scores.values()],
        )
        return
    # The goal stands in for a peer.
    started = time.perf_counter()
    both = [tg.score(hyps, refs, metric, threads=1) for hyps in (old, new)]
    seconds = 3 * (time.perf_counter() - started) + 0.03
    result = [score.score for scores in both for score in scores.values()]
    print(json.dumps({"seconds": seconds, "result": result}))


def roc_auc(test: Any) -> None:
    gold = random.integers(2, size=2000)
    old, new = (0.3 * gold + 0.7 * random.random(len(gold)) for _ in range(2))

    def call() -> tg.Report:
        baseline, candidate = (tg.roc_auc(gold, it, ci=True, threads=1) for it in (old, new))
        return tg.compare(baseline, candidate, test=test, threads=1)

    report(call, lambda found: [found["candidate"]["roc_auc"].score])


JOBS: list[Callable[..., None]] = [labels, rouge, compare, roc_auc]
{function.__name__: function for function in JOBS}[job](*arguments)
