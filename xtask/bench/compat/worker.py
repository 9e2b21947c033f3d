"""Times a stand-in, or the package that it replaces, on one job: worker.py TOOL JOB FILE..."""

import importlib
import random
import sys
import zlib
from collections.abc import Callable
from statistics import fmean
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from timing import pairs, report, report_each

tool, job, *files = sys.argv[1:]
ROUGE_TYPES = ["rouge1", "rouge2", "rougeL"]


def package(name: str) -> ModuleType:
    """The stand-in for the module `name`, or that module of the peer."""
    if tool == "textgauge":
        return importlib.import_module(f"textgauge.compat.{name}")
    return importlib.import_module(name.replace("rouge_score.", "rouge_score_rs."))


def sides() -> tuple[list[str], list[str]]:
    hyps, refs = zip(*pairs(files), strict=True)
    return list(hyps), list(refs)


def checksums(texts: list[str]) -> list[float]:
    """Numbers so small that the benchmark's relative tolerance hides no difference."""
    return [zlib.crc32(text.encode()) % 1_000_000 for text in texts]


def sentence() -> None:
    score = getattr(package("sacrebleu"), job)
    report_each(files, lambda hyp, ref: score(hyp, [ref]).score / 100)


def corpus_bleu() -> None:
    score = package("sacrebleu").corpus_bleu
    hyps, refs = sides()
    report(lambda: score(hyps, [refs]), lambda found: [found.score])


def compute_bleu() -> None:
    compute = package("sacrebleu").BLEU.compute_bleu
    lengths = range(12, 10_000)
    report(
        lambda: [compute([9, 5, 3, 1], [it, 11, 10, 9], it, 13).score for it in lengths],
        lambda scores: [fmean(scores)],
        len(lengths),
    )


def tercom() -> None:
    tokenize = package("sacrebleu.tokenizers.tokenizer_ter").TercomTokenizer()
    hyps, refs = sides()
    report(lambda: list(map(tokenize, hyps + refs)), checksums, len(hyps + refs))


def rouge() -> None:
    own = SimpleNamespace(tokenize=str.split) if job == "rouge-tokenizer" else None
    scorer = package("rouge_score.rouge_scorer").RougeScorer(ROUGE_TYPES, tokenizer=own)
    report_each(files, lambda hyp, ref: scorer.score(ref, hyp)["rougeL"].fmeasure)


def wer() -> None:
    rate = package("jiwer").wer
    report_each(files, lambda hyp, ref: rate(ref, hyp))


def alignment() -> None:
    process_words = package("jiwer").process_words
    report_each(files, lambda hyp, ref: len(process_words(ref, hyp).alignments[0]))


def displays() -> None:
    jiwer = package("jiwer")
    hyps, refs = sides()

    def show() -> list[str]:
        output = jiwer.process_words(refs, hyps, jiwer.wer_standardize, jiwer.wer_standardize)
        return [jiwer.visualize_alignment(output), jiwer.visualize_error_counts(output)]

    report(show, checksums)


def tagged() -> None:
    rng = random.Random(1)
    tags = ["O"] * 12 + ["B-PER", "I-PER", "B-LOC", "I-LOC"]
    gold = [rng.choices(tags, k=20) for _ in range(20_000)]
    predicted = [[tag if rng.random() < 0.9 else "O" for tag in row] for row in gold]
    metrics = package("seqeval.metrics")
    if job == "tag-accuracy":
        report(lambda: [metrics.accuracy_score(gold, predicted)], list)
    else:
        report(
            lambda: metrics.classification_report(gold, predicted, output_dict=True),
            lambda rows: [float(row["f1-score"]) for row in rows.values()],
        )


def metric_of_peers(name: str) -> Callable[[list[Any], list[Any]], dict[str, float]]:
    """The least that evaluate's module of this name must do, with the fastest packages."""
    from sklearn.metrics import f1_score

    scorer = package("rouge_score.rouge_scorer").RougeScorer([*ROUGE_TYPES, "rougeLsum"])
    aggregator = package("rouge_score.scoring").BootstrapAggregator()

    def aggregated_rouge(hyps: list[str], refs: list[str]) -> dict[str, float]:
        for scores in map(scorer.score, refs, hyps):
            aggregator.add_scores(scores)
        return {kind: found.mid.fmeasure for kind, found in aggregator.aggregate().items()}

    return {
        "rouge": aggregated_rouge,
        "exact_match": lambda hyps, refs: {name: fmean(map(str.__eq__, hyps, refs))},
        "f1": lambda predicted, gold: {name: f1_score(gold, predicted)},
    }[name]


def load(name: str) -> Any:
    """evaluate fetches its modules from a hub, so the peer gets one that is written here."""
    evaluate = package("evaluate")
    if tool == "textgauge":
        return evaluate.load(name, seed=1)
    from datasets import Features, Value

    metric = metric_of_peers(name)
    column = Value("int32" if name == "f1" else "string")

    class Module(evaluate.Metric):
        def _info(self) -> Any:
            return evaluate.MetricInfo("", "", Features(predictions=column, references=column))

        def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
            return metric(predictions, references)

    return Module(keep_in_memory=True, seed=1)


def evaluation() -> None:
    module = load(job.removeprefix("evaluate-"))
    labels = np.random.default_rng(1).integers(2, size=(2, 100_000)).tolist()
    hyps, refs = sides() if files else labels
    report(lambda: module.compute(predictions=hyps, references=refs), dict.values)


{
    **{f"sentence_{metric}": sentence for metric in ["bleu", "chrf", "ter"]},
    "corpus_bleu": corpus_bleu,
    "compute_bleu": compute_bleu,
    "tercom": tercom,
    "rouge": rouge,
    "rouge-tokenizer": rouge,
    "wer": wer,
    "alignment": alignment,
    "displays": displays,
    "entities": tagged,
    "tag-accuracy": tagged,
    **{f"evaluate-{name}": evaluation for name in ["rouge", "exact_match", "f1"]},
}[job]()
