"""Times one tool on one way of calling it from Python: worker.py TOOL JOB FILE..."""

import importlib
import itertools
import json
import resource
import sys
import time
from statistics import fmean

from timing import lines, pairs, report, report_each

tool, job, *files = sys.argv[1:]
ROUGE_TYPES = ["rouge1", "rouge2", "rougeL"]
SIDE = 256


def bleu() -> None:
    if tool == "textgauge":
        import textgauge as tg

        report_each(files, lambda hyp, ref: tg.bleu(hyp, ref).score)
    else:
        from sacrebleu import sentence_bleu

        report_each(files, lambda hyp, ref: sentence_bleu(hyp, [ref]).score / 100)


def rouge() -> None:
    if tool == "textgauge":
        import textgauge as tg

        def call(hyp: str, ref: str) -> float:
            found = tg.rouge(hyp, ref, preset="rouge-score", types=ROUGE_TYPES)
            return found["rouge1"].score + found["rouge2"].score + found["rougeL"].score
    else:
        from rouge_score_rs.rouge_scorer import RougeScorer

        scorer = RougeScorer(ROUGE_TYPES)

        def call(hyp: str, ref: str) -> float:
            found = scorer.score(ref, hyp)
            return found["rouge1"].fmeasure + found["rouge2"].fmeasure + found["rougeL"].fmeasure

    report_each(files, call)


def pairwise() -> None:
    hyps, refs = (lines(file)[:SIDE] for file in files)
    if tool == "textgauge":
        import textgauge as tg

        # Otherwise the time includes the import of NumPy, which the first matrix needs.
        if job == "pairwise-after-numpy":
            importlib.import_module("numpy")
        report(lambda: tg.pairwise("chrf", hyps, refs, threads=1), lambda found: found.mean(axis=1))
    else:
        from fastchrf import pairwise_chrf

        report(
            lambda: pairwise_chrf([hyps], [refs])[0],
            lambda found: [fmean(row) / 100 for row in found],
        )


def pairwise_of_ours() -> None:
    """The result is how far the diagonal lies from the segments' own scores."""
    import textgauge as tg

    importlib.import_module("numpy")
    hyps, refs = (lines(file)[:SIDE] for file in files)
    score = job.removeprefix("pairwise-") if tool == "textgauge" else "chrf"
    metric = "rouge" if score.startswith("rouge") else score
    report(
        lambda: tg.pairwise(metric, hyps, refs, score=score, threads=1),
        lambda found: (
            found.diagonal() - tg.score(hyps, refs, metric, per_segment=True)[score].per_segment
        ),
    )


def cleaning() -> None:
    """The best of many calls on texts without residue, as the difference is small."""
    import textgauge as tg

    metric = job.removeprefix("cleaning-")
    hyps, refs = zip(*(pair for pair in pairs(files) if not tg.chrf(*pair).notes), strict=True)
    clean = "auto" if tool == "textgauge" else "none"
    times = []
    for _ in range(200):
        started = time.perf_counter()
        scores = tg.score(hyps, refs, metric, clean=clean, threads=1)
        times.append(time.perf_counter() - started)
    print(json.dumps({"seconds": min(times), "result": [it.score for it in scores.values()]}))


def importing() -> None:
    report(lambda: importlib.import_module(tool), lambda module: [module.__name__ == tool])


def growth() -> None:
    """Report how far a million calls raise the peak memory of a process that has made a few."""
    import textgauge as tg

    given = pairs(files)

    def loop(calls: int) -> float:
        # Each call gets strings of its own, so that one that is never released shows.
        fresh = ((hyp + " ", ref + " ") for hyp, ref in itertools.cycle(given))
        return fmean(tg.bleu(hyp, ref).score for hyp, ref in itertools.islice(fresh, calls))

    def peak() -> float:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6

    loop(len(given))
    before, started = peak(), time.perf_counter()
    result = [loop(1_000_000)]
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "result": result, "megabytes": peak() - before}))


{
    "bleu": bleu,
    "rouge": rouge,
    "pairwise": pairwise,
    "pairwise-after-numpy": pairwise,
    **{f"pairwise-{it}": pairwise_of_ours for it in ["bleu", "rouge2", "rougeL", "wer", "meteor"]},
    **{f"cleaning-{metric}": cleaning for metric in ["bleu", "chrf", "rouge", "wer"]},
    "import": importing,
    "growth": growth,
}[job]()
