"""Times one tool on one edit job: worker.py TOOL JOB FILE FILE"""

import random
import sys
from collections.abc import Callable
from importlib import import_module

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist
from timing import lines, report

import textgauge as tg

tool, job, *files = sys.argv[1:]
is_ours = tool == "textgauge"
first, second = map(lines, files)
COUNTS = ["hits", "substitutions", "deletions", "insertions"]


def column(rows: list[str], index: int, separator: str) -> list[str]:
    return [row.removeprefix("\ufeff").split(separator)[index] for row in rows]


def transcripts() -> tuple[list[str], list[str]]:
    hyps, refs = (
        {row.split()[0]: " ".join(row.split()[1:]) for row in rows} for rows in (first, second)
    )
    return [hyps[key] for key in refs], list(refs.values())


def checksums(cells: np.ndarray) -> list[float]:
    return [cells.sum(dtype=np.int64), cells.ravel()[::7].sum(dtype=np.int64)]


def matrix() -> None:
    queries, choices = column(first, 0, "\t")[::29][:2000], column(second, 0, " ")[:20000]
    if is_ours:
        report(lambda: tg.distance_matrix(queries, choices, threads=1), checksums)
    else:
        report(lambda: cdist(queries, choices, scorer=Levenshtein.distance), checksums)


def batch() -> None:
    typos, words = column(first, 0, "\t"), column(first, 1, "\t")
    if is_ours:
        report(lambda: tg.distances(typos, words, threads=1), checksums)
    else:
        report(lambda: cpdist(typos, words, scorer=Levenshtein.distance), checksums)


def pair() -> None:
    pairs = list(zip(column(first, 0, "\t"), column(first, 1, "\t"), strict=True))
    distance: Callable[[str, str], int]
    distance = tg.levenshtein if is_ours else import_module("lev").distance
    report(lambda: [distance(a, b) for a, b in pairs], lambda found: [sum(found)], len(pairs))


def long_pair(share: float) -> None:
    text, generator = " ".join(transcripts()[1])[:100_000], random.Random(1)

    def garble(symbol: str) -> str:
        other = generator.choice(text)
        edited = generator.choice(["", other, symbol + other])
        return edited if generator.random() < share else symbol

    copy = "".join(map(garble, text))
    distance = tg.levenshtein if is_ours else Levenshtein.distance
    report(lambda: distance(text, copy), lambda found: [found])


def wer() -> None:
    """werpy splits the errors in its own way, so the rates are compared."""
    hyps, refs = transcripts()
    peer = import_module(tool)
    if is_ours:

        def call() -> tuple[float, list[int]]:
            result = tg.wer(hyps, refs, threads=1)
            details = result.details
            return result.score, [details[name] for name in COUNTS]

        report(call, lambda found: [found[0]])
    elif tool == "jiwer":
        report(lambda: peer.process_words(refs, hyps), lambda found: [found.wer])
    else:
        report(lambda: peer.wer(refs, hyps), lambda found: [found])


def ter() -> None:
    if is_ours:
        report(lambda: tg.ter(first, second, preset="sacrebleu", threads=1), lambda r: [r.score])
    else:
        scorer = import_module("sacrebleu.metrics").TER()
        report(lambda: scorer.corpus_score(first, [second]), lambda r: [r.score / 100])


if job.startswith("long-"):
    long_pair(int(job.removeprefix("long-")) / 100)
else:
    {"matrix": matrix, "batch": batch, "pair": pair, "wer": wer, "ter": ter}[job]()
