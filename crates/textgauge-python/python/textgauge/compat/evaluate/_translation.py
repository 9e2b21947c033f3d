"""evaluate's metrics of translations. Each example has one reference or a list of them."""

import re
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

import textgauge as tg
from textgauge._native.compat import sentences

from .._tokens import numbering
from ..sacrebleu import BLEU, CHRF, TER

References = list[str | list[str]]
Tokenize = Callable[[str], Iterable[str]]

_FINAL_STOP = re.compile(r"""(?<!\.)\.(?=["')”’]*$)""")


def _lists(references: References) -> list[list[str]]:
    return [[texts] if isinstance(texts, str) else list(texts) for texts in references]


def _sets(references: References) -> list[tuple[str | None, ...]]:
    """One sequence for each reference file, with None where an example has fewer."""
    return list(zip_longest(*_lists(references)))


def _figures(score: object, *names: str) -> dict[str, Any]:
    return {name: getattr(score, name) for name in ("score", *names)}


def sacrebleu(
    predictions: list[str],
    references: References,
    smooth_method: str = "exp",
    smooth_value: float | None = None,
    force: bool = False,
    lowercase: bool = False,
    tokenize: str | None = None,
    use_effective_order: bool = False,
) -> dict[str, Any]:
    metric = BLEU(
        lowercase, force, tokenize, smooth_method, smooth_value, effective_order=use_effective_order
    )
    score = metric.corpus_score(predictions, _sets(references))
    return _figures(score, "counts", "totals", "precisions", "bp", "sys_len", "ref_len")


def chrf(
    predictions: list[str],
    references: References,
    char_order: int = CHRF.CHAR_ORDER,
    word_order: int = CHRF.WORD_ORDER,
    beta: int = CHRF.BETA,
    lowercase: bool = False,
    whitespace: bool = False,
    eps_smoothing: bool = False,
) -> dict[str, Any]:
    metric = CHRF(char_order, word_order, beta, lowercase, whitespace, eps_smoothing)
    score = metric.corpus_score(predictions, _sets(references))
    return _figures(score, "char_order", "word_order", "beta")


def ter(
    predictions: list[str],
    references: References,
    normalized: bool = False,
    ignore_punct: bool = False,
    support_zh_ja_chars: bool = False,
    case_sensitive: bool = False,
) -> dict[str, Any]:
    metric = TER(normalized, ignore_punct, support_zh_ja_chars, case_sensitive)
    return _figures(metric.corpus_score(predictions, _sets(references)), "num_edits", "ref_length")


def _tokenized(
    predictions: list[str], references: References, tokenizer: Tokenize | None
) -> dict[str, Any]:
    """The keywords that give a metric the tokens of `tokenizer`, or without one those of 13a."""
    if tokenizer is None:
        return {"hyps": predictions, "reference_sets": _sets(references), "tokenize": "13a"}
    number = numbering(tokenizer)
    numbered: References = [list(map(number, texts)) for texts in _lists(references)]
    return {
        "hyps": list(map(number, predictions)),
        "reference_sets": _sets(numbered),
        "tokenize": "whitespace",
    }


def bleu(
    predictions: list[str],
    references: References,
    tokenizer: Tokenize | None = None,
    max_order: int = 4,
    smooth: bool = False,
) -> dict[str, Any]:
    result = tg.bleu(
        **_tokenized(predictions, references, tokenizer),
        preset="sacrebleu",
        max_order=max_order,
        smooth="add-one" if smooth else "none",
        shortest_reference=True,
    )["bleu"]
    details = result.details
    return {
        "bleu": result.score,
        "precisions": details["precisions"],
        "brevity_penalty": details["brevity_penalty"],
        "length_ratio": details["hypothesis_length"] / max(1, details["reference_length"]),
        "translation_length": details["hypothesis_length"],
        "reference_length": details["reference_length"],
    }


def google_bleu(
    predictions: list[str],
    references: References,
    tokenizer: Tokenize | None = None,
    min_len: int = 1,
    max_len: int = 4,
) -> dict[str, float]:
    texts = _tokenized(predictions, references, tokenizer)
    score = tg.gleu(**texts, preset="nltk", min_order=min_len, max_order=max_len)
    return {"google_bleu": score.score}


def _with_stops_apart(text: str) -> str:
    """`text` as one sentence, since the tokenizer takes only the last full stop off its word."""
    return "".join(_FINAL_STOP.sub(" .", sentence) for sentence in sentences(text))


def meteor(
    predictions: list[str],
    references: References,
    alpha: float = 0.9,
    beta: float = 3,
    gamma: float = 0.5,
) -> dict[str, float]:
    score = tg.meteor(
        list(map(_with_stops_apart, predictions)),
        reference_sets=_sets([list(map(_with_stops_apart, texts)) for texts in _lists(references)]),
        preset="nltk",
        tokenize="treebank",
        alpha=alpha,
        beta=beta,
        gamma=gamma,
    )
    return {"meteor": score.score}
