"""evaluate's metrics of summaries, transcripts and answers."""

import re
import string
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any

import textgauge as tg

from .. import jiwer
from .._tokens import numbering
from ..bert_score.scorer import BERTScorer, all_texts
from ..rouge_score.rouge_scorer import RougeScorer
from ..rouge_score.scoring import BootstrapAggregator


def rouge(
    predictions: list[str],
    references: list[str | list[str]],
    rouge_types: Sequence[str] | None = None,
    use_aggregator: bool = True,
    use_stemmer: bool = False,
    tokenizer: Callable[[str], Iterable[str]] | None = None,
) -> dict[str, Any]:
    types = rouge_types or ["rouge1", "rouge2", "rougeL", "rougeLsum"]
    own_tokenizer = SimpleNamespace(tokenize=tokenizer) if tokenizer else None
    scorer = RougeScorer(types, use_stemmer, tokenizer=own_tokenizer)
    each = [
        scorer.score_multi([targets] if isinstance(targets, str) else targets, prediction)
        for prediction, targets in zip(predictions, references, strict=True)
    ]
    if not use_aggregator:
        return {kind: [scores[kind].fmeasure for scores in each] for kind in types}
    aggregator = BootstrapAggregator()
    for scores in each:
        aggregator.add_scores(scores)
    return {kind: interval.mid.fmeasure for kind, interval in aggregator.aggregate().items()}


def bertscore(
    predictions: list[str],
    references: list[Any],
    *,
    verbose: bool = False,
    idf: bool = False,
    **options: Any,
) -> dict[str, Any]:
    scorer = BERTScorer(idf=idf, idf_sents=all_texts(references) if idf else None, **options)
    arrays = scorer._arrays(predictions, references, verbose)
    precision, recall, f1 = (array.tolist() for array in arrays)
    return {"precision": precision, "recall": recall, "f1": f1, "hashcode": scorer.hash}


# With jiwer 4, concatenate_texts only chooses between two ways to sum the same counts.
def wer(predictions: list[str], references: list[str], concatenate_texts: bool = False) -> float:
    return jiwer.wer(references, predictions)


def cer(predictions: list[str], references: list[str], concatenate_texts: bool = False) -> float:
    return jiwer.cer(references, predictions)


def exact_match(
    predictions: list[str],
    references: list[str],
    regexes_to_ignore: Sequence[str] | None = None,
    ignore_case: bool = False,
    ignore_punctuation: bool = False,
    ignore_numbers: bool = False,
) -> dict[str, float]:
    ignored = string.punctuation * ignore_punctuation + string.digits * ignore_numbers
    without_ignored = str.maketrans("", "", ignored)

    def compared(text: str) -> list[str]:
        for pattern in regexes_to_ignore or ():
            text = re.sub(pattern, "", text)
        if ignore_case:
            text = text.lower()
        return [text.translate(without_ignored) if ignored else text]

    # Each whole text becomes one token, since here even its spacing counts.
    number = numbering(compared)
    score = tg.exact_match(list(map(number, predictions)), list(map(number, references)))
    return {"exact_match": score.score}


def squad(predictions: list[dict[str, Any]], references: list[dict[str, Any]]) -> dict[str, float]:
    by_id = {prediction["id"]: prediction["prediction_text"] for prediction in predictions}
    for reference in references:
        if reference["id"] not in by_id:
            raise ValueError(f"no prediction has the id {reference['id']!r}")
    scores = tg.score(
        [by_id[reference["id"]] for reference in references],
        reference_sets=zip_longest(*(reference["answers"]["text"] for reference in references)),
        metrics=["exact_match", "token_f1"],
        preset="squad",
    )
    return {"exact_match": 100 * scores["exact_match"].score, "f1": 100 * scores["token_f1"].score}
