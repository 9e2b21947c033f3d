"""jiwer's ready-made transforms. The contiguous ones join all texts into one."""

from . import transforms as steps
from .transforms import Compose, Transform

__all__ = [
    "cer_contiguous",
    "cer_default",
    "wer_contiguous",
    "wer_default",
    "wer_standardize",
    "wer_standardize_contiguous",
]

_SPACING: list[Transform] = [steps.RemoveMultipleSpaces(), steps.Strip()]
_SPELLING: list[Transform] = [
    steps.ToLowerCase(),
    steps.ExpandCommonEnglishContractions(),
    steps.RemoveKaldiNonWords(),
    steps.RemoveWhiteSpace(replace_by_space=True),
]
_JOIN = steps.ReduceToSingleSentence()
_WORDS = steps.ReduceToListOfListOfWords()
_CHARACTERS = steps.ReduceToListOfListOfChars()

wer_default = Compose([*_SPACING, _WORDS])
wer_contiguous = Compose([*_SPACING, _JOIN, _WORDS])
wer_standardize = Compose([*_SPELLING, *_SPACING, _WORDS])
wer_standardize_contiguous = Compose([*_SPELLING, *_SPACING, _JOIN, _WORDS])
cer_default = Compose([steps.Strip(), _CHARACTERS])
cer_contiguous = Compose([steps.Strip(), _JOIN, _CHARACTERS])
