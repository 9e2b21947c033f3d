"""jiwer's transforms, which prepare a text or a list of texts for scoring."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .._stand_in import StandIn

__all__ = [
    "AbstractTransform",
    "Compose",
    "ExpandCommonEnglishContractions",
    "ReduceToListOfListOfChars",
    "ReduceToListOfListOfWords",
    "ReduceToSingleSentence",
    "RemoveEmptyStrings",
    "RemoveKaldiNonWords",
    "RemoveMultipleSpaces",
    "RemovePunctuation",
    "RemoveSpecificWords",
    "RemoveWhiteSpace",
    "Strip",
    "SubstituteRegexes",
    "SubstituteWords",
    "ToLowerCase",
    "ToUpperCase",
]

Transform = Callable[[Any], Any]

# The irregular ones come first, since their endings would match the later ones.
_CONTRACTIONS = {
    "won't": "will not",
    "can't": "can not",
    "let's": "let us",
    "n't": " not",
    "'re": " are",
    "'s": " is",
    "'d": " would",
    "'ll": " will",
    "'t": " not",
    "'ve": " have",
    "'m": " am",
}
_BRACKETED = re.compile(r"[\[<][^\]>]*[\]>]")
_SEVERAL_SPACES = re.compile(r"\s{2,}")


class AbstractTransform(StandIn):
    """The base of a transform. A subclass gives `process_string`, and may give `process_list`."""

    def __call__(self, sentences: str | list[str]) -> Any:
        if isinstance(sentences, list):
            return self.process_list(sentences)
        if not isinstance(sentences, str):
            raise ValueError(f"give a string or a list of strings, not {type(sentences).__name__}")
        return self.process_string(sentences)

    def process_string(self, s: str) -> Any:
        """What becomes of one text."""
        raise NotImplementedError

    def process_list(self, inp: list[str]) -> Any:
        """What becomes of a list."""
        return list(map(self.process_string, inp))


class Compose(StandIn):
    """Several transforms, one after another."""

    _ATTRIBUTES = ("transforms",)

    def __init__(self, transforms: list[Transform]) -> None:
        self.transforms = transforms

    def __call__(self, text: str | list[str]) -> Any:
        for transform in self.transforms:
            text = transform(text)
        return text


class _Tokenizing(AbstractTransform):
    """Gives a list of sentences, each a list of tokens. No text at all is one empty sentence."""

    def process_list(self, inp: list[str]) -> list[list[str]]:
        return [self.process_string(text)[0] for text in inp or [""]]


class ReduceToListOfListOfWords(_Tokenizing):
    """Cuts each text into words at the delimiter."""

    _ATTRIBUTES = ("word_delimiter",)

    def __init__(self, word_delimiter: str = " ") -> None:
        self.word_delimiter = word_delimiter

    def process_string(self, s: str) -> list[list[str]]:
        return [list(filter(None, s.split(self.word_delimiter)))]


class ReduceToListOfListOfChars(_Tokenizing):
    """Cuts each text into characters."""

    def process_string(self, s: str) -> list[list[str]]:
        return [list(s)]


class ReduceToSingleSentence(AbstractTransform):
    """Joins the texts that are not empty, with the delimiter between."""

    _ATTRIBUTES = ("word_delimiter",)

    def __init__(self, word_delimiter: str = " ") -> None:
        self.word_delimiter = word_delimiter

    def process_string(self, s: str) -> str:
        return s

    def process_list(self, inp: list[str]) -> list[str]:
        joined = self.word_delimiter.join(filter(None, inp))
        return [joined] if joined else []


class SubstituteRegexes(AbstractTransform):
    """Replaces the matches of each regular expression, in the order of the mapping."""

    _ATTRIBUTES = ("substitutions",)

    def __init__(self, substitutions: Mapping[str, str]) -> None:
        self.substitutions = substitutions

    def _pattern(self, key: str) -> str:
        return key

    def process_string(self, s: str) -> str:
        for key, replacement in self.substitutions.items():
            s = re.sub(self._pattern(key), replacement, s)
        return s


class SubstituteWords(SubstituteRegexes):
    """Replaces whole words."""

    def _pattern(self, key: str) -> str:
        return rf"\b{re.escape(key)}\b"


class RemoveSpecificWords(SubstituteWords):
    """Puts a space in the place of each of these words."""

    def __init__(self, words_to_remove: Iterable[str]) -> None:
        super().__init__(dict.fromkeys(words_to_remove, " "))


class RemoveWhiteSpace(AbstractTransform):
    """Deletes each ASCII whitespace character, or turns it into a space."""

    _ATTRIBUTES = ("_replacement",)

    def __init__(self, replace_by_space: bool = False) -> None:
        self._replacement = " " if replace_by_space else ""

    def process_string(self, s: str) -> str:
        # `str.translate` takes several times as long on text that is not ASCII.
        for space in string.whitespace:
            if space in s:
                s = s.replace(space, self._replacement)
        return s


class _WithoutPunctuation(dict[int, int | None]):
    """A table for `str.translate` that looks a character up when it first meets it."""

    def __missing__(self, code: int) -> int | None:
        self[code] = None if unicodedata.category(chr(code)).startswith("P") else code
        return self[code]


class RemovePunctuation(AbstractTransform):
    """Deletes all Unicode punctuation."""

    _TABLE = _WithoutPunctuation()

    def process_string(self, s: str) -> str:
        return s.translate(self._TABLE)


class RemoveMultipleSpaces(AbstractTransform):
    """Turns each run of two or more whitespace characters into a space."""

    def process_string(self, s: str) -> str:
        return _SEVERAL_SPACES.sub(" ", s)


class Strip(AbstractTransform):
    """Deletes whitespace at both ends."""

    def process_string(self, s: str) -> str:
        return s.strip()


class RemoveEmptyStrings(Strip):
    """Drops blank texts from a list, and strips a single text."""

    def process_list(self, inp: list[str]) -> list[str]:
        return list(filter(self.process_string, inp))


class ExpandCommonEnglishContractions(AbstractTransform):
    """Spells out "won't", "she'll" and their like. Every 's becomes "is"."""

    def process_string(self, s: str) -> str:
        for short, long in _CONTRACTIONS.items():
            s = s.replace(short, long)
        return s


class ToLowerCase(AbstractTransform):
    """Puts all letters in lower case."""

    def process_string(self, s: str) -> str:
        return s.lower()


class ToUpperCase(AbstractTransform):
    """Puts all letters in upper case."""

    def process_string(self, s: str) -> str:
        return s.upper()


class RemoveKaldiNonWords(AbstractTransform):
    """Deletes what stands in square or angle brackets, such as [laugh] and <unk>."""

    def process_string(self, s: str) -> str:
        return _BRACKETED.sub("", s)
