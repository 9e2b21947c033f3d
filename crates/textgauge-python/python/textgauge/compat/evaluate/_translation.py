"""evaluate's metrics of translations. Each example has one reference or a list of them."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

import textgauge as tg

from .._tokens import numbering
from ..sacrebleu import BLEU, CHRF, TER
from ..sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

References = list[str | list[str]]
Tokenize = Callable[[str], Iterable[str]]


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
) -> tuple[list[str], References]:
    """The texts with a space between tokens, which are by default those of 13a."""
    rewrite = numbering(tokenizer) if tokenizer else Tokenizer13a()
    rewritten: References = [list(map(rewrite, texts)) for texts in _lists(references)]
    return list(map(rewrite, predictions)), rewritten


def bleu(
    predictions: list[str],
    references: References,
    tokenizer: Tokenize | None = None,
    max_order: int = 4,
    smooth: bool = False,
) -> dict[str, Any]:
    hyps, refs = _tokenized(predictions, references, tokenizer)
    # `force`, since these texts are tokenized.
    counter = BLEU(force=True, tokenize="none", max_ngram_order=max_order, effective_order=True)
    counted = counter.corpus_score(hyps, _sets(refs))
    # This BLEU takes each example's shortest reference, and smooths by adding 1 to every count.
    length = sum(min(len(text.split()) for text in texts) for texts in _lists(refs))
    score = BLEU.compute_bleu(
        [int(count) + smooth for count in counted.counts],
        [int(total) + smooth for total in counted.totals],
        counted.sys_len,
        length,
        max_ngram_order=max_order,
    )
    return {
        "bleu": score.score / 100,
        "precisions": [share / 100 for share in score.precisions],
        "brevity_penalty": score.bp,
        "length_ratio": score.ratio,
        "translation_length": score.sys_len,
        "reference_length": score.ref_len,
    }


def google_bleu(
    predictions: list[str],
    references: References,
    tokenizer: Tokenize | None = None,
    min_len: int = 1,
    max_len: int = 4,
) -> dict[str, float]:
    tokenize: Any = "13a"
    if tokenizer:
        predictions, references = _tokenized(predictions, references, tokenizer)
        tokenize = "whitespace"
    score = tg.gleu(
        predictions,
        reference_sets=_sets(references),
        preset="nltk",
        tokenize=tokenize,
        min_order=min_len,
        max_order=max_len,
    )
    return {"google_bleu": score.score}


def meteor(
    predictions: list[str],
    references: References,
    alpha: float = 0.9,
    beta: float = 3,
    gamma: float = 0.5,
) -> dict[str, float]:
    score = tg.meteor(
        predictions,
        reference_sets=_sets(references),
        preset="nltk",
        tokenize="treebank",
        alpha=alpha,
        beta=beta,
        gamma=gamma,
    )
    return {"meteor": score.score}
