"""Stands in for jiwer 4.0.0. The reference comes first, and there are no transform arguments."""

from collections.abc import Sequence

import textgauge as tg

__all__ = ["cer", "mer", "wer", "wil", "wip"]

Texts = str | Sequence[str]


def _score(metric: str, reference: Texts, hypothesis: Texts) -> tg.Score:
    hyps, refs = ([texts] if isinstance(texts, str) else texts for texts in (hypothesis, reference))
    return tg.score(hyps, reference_sets=[refs], metrics=metric, preset="jiwer")[metric]


def wer(reference: Texts, hypothesis: Texts) -> float:
    """The word error rate."""
    return _score("wer", reference, hypothesis).score


def cer(reference: Texts, hypothesis: Texts) -> float:
    """The character error rate."""
    return _score("cer", reference, hypothesis).score


def mer(reference: Texts, hypothesis: Texts) -> float:
    """The match error rate."""
    return float(_score("wer", reference, hypothesis).details["mer"])


def wil(reference: Texts, hypothesis: Texts) -> float:
    """The word information lost."""
    return float(_score("wer", reference, hypothesis).details["wil"])


def wip(reference: Texts, hypothesis: Texts) -> float:
    """The word information preserved."""
    return float(_score("wer", reference, hypothesis).details["wip"])
