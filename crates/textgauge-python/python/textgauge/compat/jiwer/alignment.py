"""jiwer's displays of alignments and of the errors in them."""

from collections import Counter
from collections.abc import Iterator
from itertools import repeat, zip_longest
from typing import Any

from .process import AlignmentChunk, CharacterOutput, WordOutput

__all__ = ["collect_error_counts", "visualize_alignment", "visualize_error_counts"]

Output = WordOutput | CharacterOutput

_MARKS = {"equal": " ", "substitute": "S", "delete": "D", "insert": "I"}

# A token of the reference, one of the hypothesis and a mark, all of one width.
_Column = tuple[str, str, str]

_LABELS = ("REF: ", "HYP: ", "     ")


def _sides(output: Output, sentence: int, chunk: AlignmentChunk) -> tuple[list[str], list[str]]:
    return (
        output.references[sentence][chunk.ref_start_idx : chunk.ref_end_idx],
        output.hypotheses[sentence][chunk.hyp_start_idx : chunk.hyp_end_idx],
    )


def _separator(output: Output) -> str:
    return "" if isinstance(output, CharacterOutput) else " "


def _columns(output: Output, sentence: int) -> Iterator[_Column]:
    for chunk in output.alignments[sentence]:
        mark = _MARKS[chunk.type]
        for ref, hyp in zip_longest(*_sides(output, sentence, chunk)):
            width = max(len(ref or "*"), len(hyp or "*"))
            yield (
                "*" * width if ref is None else ref.rjust(width),
                "*" * width if hyp is None else hyp.rjust(width),
                mark.rjust(width),
            )


def _drawn(output: Output, sentence: int, line_width: int | None) -> str:
    separator = _separator(output)
    blocks: list[list[_Column]] = [[]]
    used = len(_LABELS[0])
    for column in _columns(output, sentence):
        width = len(column[0])
        if line_width is not None and used + width > line_width:
            blocks.append([])
            used = len(_LABELS[0])
        blocks[-1].append(column)
        used += width + len(separator)

    def lines(block: list[_Column]) -> Iterator[str]:
        for label, *cells in zip(_LABELS, *block, strict=True):
            start = label if cells else label.removesuffix(separator)
            yield start + separator.join(cells) + "\n"

    return "\n".join("".join(lines(block)) for block in blocks)


def _summary(output: Output) -> str:
    counts = ("substitutions", "deletions", "insertions", "hits")
    rates = ["cer"] if isinstance(output, CharacterOutput) else ["mer", "wil", "wip", "wer"]
    lines = [
        "=== SUMMARY ===",
        f"number of sentences: {len(output.alignments)}",
        " ".join(f"{name}={getattr(output, name)}" for name in counts),
        "",
        *(f"{name}={getattr(output, name):.2%}" for name in rates),
    ]
    return "\n".join(lines) + "\n"


def visualize_alignment(
    output: Output,
    show_measures: bool = True,
    skip_correct: bool = True,
    line_width: int | None = None,
) -> str:
    """Each sentence's reference above its hypothesis, with a letter under each error."""
    parts = [
        f"=== SENTENCE {at + 1} ===\n\n{_drawn(output, at, line_width)}"
        for at, chunks in enumerate(output.alignments)
        if not skip_correct or any(chunk.type != "equal" for chunk in chunks)
    ]
    if show_measures:
        parts.append(_summary(output))
    return "\n".join(parts)


def collect_error_counts(
    output: Output,
) -> tuple[Counter[tuple[str, str]], Counter[str], Counter[str]]:
    """How often each run of tokens was substituted, inserted and deleted."""
    join = _separator(output).join
    substituted, inserted, deleted = [], [], []
    for at, chunks in enumerate(output.alignments):
        for chunk in chunks:
            if chunk.type == "equal":
                continue
            reference, hypothesis = _sides(output, at, chunk)
            match chunk.type:
                case "substitute":
                    substituted.append((join(reference), join(hypothesis)))
                case "insert":
                    inserted.append(join(hypothesis))
                case "delete":
                    deleted.append(join(reference))
    return Counter(substituted), Counter(inserted), Counter(deleted)


def _listed(errors: Counter[Any], top_k: int | None) -> str:
    if not errors:
        return "none"
    rows = [
        (error if isinstance(error, tuple) else (error,), count)
        for error, count in errors.most_common(top_k)
    ]
    width = max((len(text) for texts, _ in rows for text in texts), default=0)
    return "".join(
        f"{' --> '.join(map(str.ljust, texts, repeat(width)))} = {count}x\n"
        for texts, count in rows
    )


def visualize_error_counts(
    output: Output,
    show_substitutions: bool = True,
    show_insertions: bool = True,
    show_deletions: bool = True,
    top_k: int | None = None,
) -> str:
    """The errors of each kind, the most frequent first."""
    substituted, inserted, deleted = collect_error_counts(output)
    sections = []
    if show_substitutions:
        sections.append("=== SUBSTITUTIONS ===\n" + _listed(substituted, top_k))
    if show_insertions:
        sections.append("=== INSERTIONS ===\n" + _listed(inserted, top_k))
    if show_deletions:
        sections.append("=== DELETIONS ===\n" + _listed(deleted, top_k))
    return "\n".join(sections).removesuffix("\n")
