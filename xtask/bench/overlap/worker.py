"""Times one tool on one overlap metric: worker.py TOOL METRIC FILE..."""

import gzip
import json
import sys
from statistics import fmean

from timing import lines, report

tool, metric, *files = sys.argv[1:]
word_order = 2 if metric == "chrf++" else 0
stem = metric == "rouge-stem"
types = ["rouge1", "rouge2", "rougeL"] + ["rougeLsum"] * stem

if metric.startswith("rouge"):
    items = [json.loads(line) for line in lines(files[0])]
    hyps, sets = [item["hyp"] for item in items], [[item["refs"][0] for item in items]]
elif metric == "sari":
    with gzip.open(files[0]) as file:
        items = [json.loads(line) for line in file]
    hyps, refs, sources = (
        [it[key] for it in items] for key in ["hypothesis", "references", "source"]
    )
else:
    hyps, *sets = map(lines, files)


def textgauge() -> None:
    import textgauge as tg

    cut = {"tokenize": "ja-mecab"} if metric == "bleu-ja" else {}
    if cut:
        tg.bleu("辞書を読む", "辞書を読む", **cut)

    def call() -> list[float]:
        if metric.startswith("bleu"):
            return [tg.bleu(hyps, reference_sets=sets, threads=1, **cut).score]
        if metric == "sari":
            return [tg.sari(hyps, refs, sources=sources, preset="easse", threads=1).score]
        if metric.startswith("chrf"):
            options = {"word_order": word_order, "split_unspaced": False} if word_order else {}
            return [tg.chrf(hyps, reference_sets=sets, threads=1, **options).score]
        scores = tg.rouge(hyps, sets[0], preset="rouge-score", types=types, stem=stem, threads=1)
        return [scores[name].score for name in types]

    report(call, list)


def sacrebleu() -> None:
    from sacrebleu.metrics import BLEU, CHRF

    if metric.startswith("bleu"):
        scorer = BLEU(tokenize={"bleu-zh": "zh", "bleu-ja": "ja-mecab"}.get(metric, "13a"))
    else:
        scorer = CHRF(word_order=word_order)
    report(lambda: scorer.corpus_score(hyps, sets), lambda found: [found.score / 100])


def bleuscore() -> None:
    from bleuscore import compute
    from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

    # It has only 13a, so it gets Chinese already cut, and that is not timed.
    cut = TokenizerZh() if metric == "bleu-zh" else str
    predictions = [cut(text) for text in hyps]
    references = [[cut(text) for text in texts] for texts in zip(*sets, strict=True)]
    report(
        lambda: compute(references, predictions, ref_len_method="closest"),
        lambda found: [found["bleu"]],
    )


def rouge_score_rs() -> None:
    from rouge_score_rs.rouge_scorer import RougeScorer

    scorer = RougeScorer(types, use_stemmer=stem)
    report(
        lambda: scorer.score_batch(sets[0], hyps),
        lambda found: [fmean(item[name].fmeasure for item in found) for name in types],
    )


TOOLS = {
    "textgauge": textgauge,
    "sacrebleu": sacrebleu,
    "bleuscore": bleuscore,
    "rouge-score-rs": rouge_score_rs,
}
TOOLS[tool]()
