"""Times one tool on one metric and one input: worker.py TOOL METRIC FILE

textgauge gets the text as it is. A peer that cannot read a script gets it prepared, untimed.
"""

import json
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from statistics import fmean

import numpy as np
from timing import lines, report

import textgauge as tg

tool, metric, file = sys.argv[1:]
items = [json.loads(line) for line in lines(file)]
ROUGE_TYPES = ["rouge1", "rouge2", "rougeL"]
Call = Callable[[], Iterable[float]]


def texts(form: str = "") -> tuple[list[str], list[list[str]], list[str]]:
    """The hypotheses, their references, and their first references."""
    chosen = [item[form] if form else item for item in items]
    refs = [item["refs"] for item in chosen]
    return [item["hyp"] for item in chosen], refs, [each[0] for each in refs]


hyps, refs, firsts = texts()
is_japanese = "Japanese" in file


def textgauge() -> Call:
    def scored(function: Callable[..., tg.Score], *given: object, **options: object) -> Call:
        return lambda: [function(*given, threads=1, **options).score]

    def rouge() -> list[float]:
        scores = tg.rouge(hyps, refs, types=ROUGE_TYPES, threads=1)
        return [scores[name].score for name in ROUGE_TYPES]

    spaced_hyps, spaced_refs, _ = texts("spaced")
    tokenize = "char" if is_japanese else "13a" if "mixed" in file else "auto"
    calls: dict[str, Call] = {
        "BLEU": scored(tg.bleu, hyps, refs, tokenize=tokenize),
        "chrF": scored(tg.chrf, hyps, refs),
        "ROUGE": rouge,
        # Without the peer's beam, the greedy search at times ends elsewhere.
        "TER": scored(tg.ter, hyps, refs, diagonal_beam=True),
        "WER": scored(tg.wer, hyps, firsts),
        "CER": scored(tg.cer, hyps, firsts, preset="jiwer"),
        "METEOR": scored(tg.meteor, spaced_hyps, spaced_refs, preset="nltk"),
        "CIDEr": scored(tg.cider, spaced_hyps, spaced_refs, preset="coco", tokenize="whitespace"),
        "TF-IDF": scored(tg.tfidf, hyps, firsts, preset="sklearn"),
        "pairs": lambda: [tg.distances(hyps, firsts, threads=1).sum()],
        "matrix": lambda: [tg.distance_matrix(*corner(), threads=1).sum()],
        "one pair": each_pair(tg.levenshtein),
    }
    return calls[metric]


def corner() -> tuple[list[str], list[str]]:
    return hyps[: len(hyps) // 10], firsts[:200]


def each_pair(distance: Callable[[str, str], int]) -> Call:
    return lambda: [sum(map(distance, hyps, firsts))]


def bleuscore() -> Call:
    compute = import_module("bleuscore").compute
    cut = " ".join if is_japanese else str
    predictions, references = list(map(cut, hyps)), [list(map(cut, each)) for each in refs]
    return lambda: [compute(references, predictions, ref_len_method="closest")["bleu"]]


def rouge_score_rs() -> Call:
    scorer = import_module("rouge_score_rs.rouge_scorer").RougeScorer(ROUGE_TYPES)
    coded_hyps, coded_refs, coded_firsts = texts("ascii")

    def call() -> list[float]:
        if len(coded_refs[0]) == 1:
            found = scorer.score_batch(coded_firsts, coded_hyps)
        else:
            found = list(map(scorer.score_multi, coded_refs, coded_hyps))
        return [fmean(item[name].fmeasure for item in found) for name in ROUGE_TYPES]

    return call


def werpy() -> Call:
    wer, (spaced_hyps, _, spaced_firsts) = import_module("werpy").wer, texts("spaced")
    return lambda: [wer(spaced_firsts, spaced_hyps)]


def jiwer() -> Call:
    peer, (spaced_hyps, _, spaced_firsts) = import_module("jiwer"), texts("spaced")
    if metric == "WER":
        return lambda: [peer.wer(spaced_firsts, spaced_hyps)]
    return lambda: [peer.cer(firsts, hyps)]


def nltk() -> Call:
    score = import_module("nltk.translate.meteor_score").meteor_score
    score([["sofa"]], ["couch"])  # This loads WordNet.
    spaced_hyps, spaced_refs, _ = texts("spaced")
    words = [[text.split() for text in each] for each in spaced_refs]
    return lambda: [fmean(map(score, words, map(str.split, spaced_hyps)))]


def pycocoevalcap() -> Call:
    scorer = import_module("pycocoevalcap.cider.cider").Cider()
    spaced_hyps, spaced_refs, _ = texts("spaced")
    truths, found = dict(enumerate(spaced_refs)), {at: [h] for at, h in enumerate(spaced_hyps)}
    return lambda: scorer.compute_score(truths, found)[:1]


def scikit_learn() -> Call:
    vectorizer = import_module("sklearn.feature_extraction.text").TfidfVectorizer()

    def call() -> list[float]:
        rows = vectorizer.fit_transform(hyps + firsts)
        return [rows[: len(hyps)].multiply(rows[len(hyps) :]).sum() / len(hyps)]

    return call


def rapidfuzz() -> Call:
    process = import_module("rapidfuzz.process")
    distance = import_module("rapidfuzz.distance.Levenshtein").distance
    if metric == "one pair":
        return each_pair(distance)
    if metric == "matrix":
        return lambda: [process.cdist(*corner(), scorer=distance).sum(dtype=np.int64)]
    return lambda: [process.cpdist(hyps, firsts, scorer=distance).sum(dtype=np.int64)]


def lev_rs() -> Call:
    return each_pair(import_module("lev").distance)


TOOLS = [textgauge, bleuscore, rouge_score_rs, werpy, jiwer, nltk, pycocoevalcap, scikit_learn]
by_name = {make.__name__.replace("_", "-"): make for make in [*TOOLS, rapidfuzz, lev_rs]}
report(by_name[tool.lower()](), list)
