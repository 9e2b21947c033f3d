"""jiwer's alignments, with the counts and rates that follow from them."""

from dataclasses import dataclass
from itertools import starmap

from textgauge._native.compat import align_sentences

from .transformations import cer_default, wer_default
from .transforms import Transform

__all__ = ["AlignmentChunk", "CharacterOutput", "WordOutput", "process_characters", "process_words"]

Texts = str | list[str]


@dataclass
class AlignmentChunk:
    """A run of tokens whose `type` is equal, substitute, delete or insert. Ends are exclusive."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int


@dataclass
class WordOutput:
    """The words of each sentence, their alignments, and the figures over all."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    wer: float
    mer: float
    wil: float
    wip: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


@dataclass
class CharacterOutput:
    """The same for characters."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    cer: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


def process_words(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> WordOutput:
    """Aligns the words of each pair of sentences."""
    references = _tokens(reference, reference_transform)
    hypotheses = _tokens(hypothesis, hypothesis_transform)
    if len(references) != len(hypotheses):
        raise ValueError(
            f"there are {len(references)} references but {len(hypotheses)} hypotheses; "
            "wer_contiguous and cer_contiguous join each side into one"
        )
    fields = align_sentences(list(zip(references, hypotheses, strict=True)))
    alignments = [list(starmap(AlignmentChunk, runs)) for runs in fields.pop("alignments")]
    return WordOutput(references, hypotheses, alignments, **fields)


def process_characters(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> CharacterOutput:
    """Aligns the characters of each pair of sentences."""
    output = process_words(reference, hypothesis, reference_transform, hypothesis_transform)
    shared = {
        name: value
        for name, value in vars(output).items()
        if name in CharacterOutput.__annotations__
    }
    return CharacterOutput(cer=output.wer, **shared)


def _tokens(texts: Texts, transform: Transform) -> list[list[str]]:
    sentences = transform([texts] if isinstance(texts, str) else texts)
    if not isinstance(sentences, list) or not all(isinstance(it, list) for it in sentences):
        raise ValueError(
            "a transform must give a list of tokens for each sentence; end it with "
            "ReduceToListOfListOfWords() or ReduceToListOfListOfChars()"
        )
    return sentences
