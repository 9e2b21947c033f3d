"""jiwer's rates, each in one call."""

from collections.abc import Sequence

import textgauge as tg

from .process import process_words
from .transformations import cer_default, wer_default
from .transforms import Transform

__all__ = ["cer", "mer", "wer", "wil", "wip"]

Texts = str | Sequence[str]

# The preset does what these steps do, without making a Python string of each token.
_STEPS_OF_PRESET = {"wer": list(wer_default.transforms), "cer": list(cer_default.transforms)}


def _rate(name: str, reference: Texts, hypothesis: Texts, *transforms: Transform) -> float:
    metric = "cer" if name == "cer" else "wer"
    refs, hyps = ([it] if isinstance(it, str) else list(it) for it in (reference, hypothesis))
    is_preset = all(
        getattr(it, "transforms", None) == _STEPS_OF_PRESET[metric] for it in transforms
    )
    if is_preset and refs and len(refs) == len(hyps):
        score = getattr(tg, metric)(hyps, reference_sets=[refs], preset="jiwer")
        return float(score.score if name == metric else score.details[name])
    output = process_words(refs, hyps, *transforms)
    return float(output.wer if name == metric else getattr(output, name))


def wer(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The word error rate."""
    return _rate("wer", reference, hypothesis, reference_transform, hypothesis_transform)


def cer(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> float:
    """The character error rate."""
    return _rate("cer", reference, hypothesis, reference_transform, hypothesis_transform)


def mer(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The match error rate."""
    return _rate("mer", reference, hypothesis, reference_transform, hypothesis_transform)


def wil(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The word information lost."""
    return _rate("wil", reference, hypothesis, reference_transform, hypothesis_transform)


def wip(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The word information preserved."""
    return _rate("wip", reference, hypothesis, reference_transform, hypothesis_transform)
