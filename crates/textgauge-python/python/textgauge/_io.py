"""Reads the files that the program reads."""

from __future__ import annotations

from ._native.compare import Report
from ._native.compare import score_files as _score_files
from ._native.io import read_corpus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from os import PathLike
    from typing import Any, Literal, TypeAlias

    Path: TypeAlias = str | PathLike[str]

__all__ = ["Corpus", "read", "score_files"]


class _TrnReferences(list[list[str]]):
    """References in which `{ a / b }` is a choice. WER and CER look for this attribute."""

    has_alternatives = True


class Corpus:
    """Paired segments. It unpacks into `hypotheses` and `references`, as metrics take them.

    Attributes:
        systems: Each system's hypotheses, by its name.
        references: For each segment, its references.
        ids: Each segment's id, or without one its position in the files, from 1.
        groups: Each segment's value of `group_field`, or None.
        notes: Which fields were read, and what was left out.
    """

    __module__ = "textgauge"

    def __init__(
        self,
        systems: dict[str, list[Any]],
        references: list[list[str]],
        ids: list[str],
        groups: list[str | None],
        notes: list[str],
        sources: list[str] | None = None,
    ) -> None:
        self.systems = systems
        self.references = references
        self.ids = ids
        self.groups = groups
        self.notes = notes
        self._sources = sources

    @property
    def hypotheses(self) -> list[Any]:
        """The hypotheses of the only system: strings, or under `with_samples` lists of them."""
        if len(self.systems) != 1:
            raise ValueError(f"the systems are {list(self.systems)}; choose one from .systems")
        return next(iter(self.systems.values()))

    @property
    def sources(self) -> list[str]:
        """The text that each hypothesis was made from, for a metric's `sources=`."""
        if self._sources is None:
            raise AttributeError("no sources were read; give `read` with_sources=True or sources=")
        return self._sources

    def __iter__(self) -> Iterator[Any]:
        return iter((self.hypotheses, self.references))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.ids)} segments from {list(self.systems)}>"


def read(
    hypotheses: Path | Iterable[Path],
    references: Path | Iterable[Path] | None = None,
    *,
    sources: Path | None = None,
    hyp_field: str | None = None,
    ref_field: str | Iterable[str] | None = None,
    systems: str | Iterable[str] | None = None,
    source_field: str | None = None,
    id_field: str | None = None,
    group_field: str | None = None,
    join_by: str | None = None,
    resegment: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    no_header: bool = False,
    missing: Literal["error", "empty", "skip"] = "error",
    by_position: bool = False,
    strip_think: bool = False,
    without_references: bool = False,
    with_sources: bool = False,
    with_samples: bool = False,
) -> Corpus:
    """Reads and pairs files in any format that the program reads.

    `tg.bleu(*tg.read("generated_predictions.jsonl"))` scores a file.

    Args:
        hypotheses: The file of one system, or of each of several.
        references: One or more files of references. By default they are fields of `hypotheses`.
        sources: The file for `Corpus.sources`, which is paired as references are.
        hyp_field: The hypothesis' field: a name, or a path such as "choices.0.text".
        ref_field: One or more fields that hold a reference or a list of them.
        systems: Of a file with several systems, such as WMT's XML, those to read.
        source_field: The field for `Corpus.sources`, in that file or in any of the others.
        id_field: The field by which files are paired.
        group_field: The field for `Corpus.groups`.
        join_by: Join the segments that share this field, or with "id:PATTERN" a part of their id.
        resegment: Cut each recording's hypothesis into the segments of its references.
        format: One of "lines", "jsonl", "json", "csv", "tsv", "xlsx", "parquet", "kaldi", "trn",
            "fairseq", "icefall", "wmt", "srt", "vtt", "ctm" and "stm". By default it is told from
            a file's name and content.
        encoding: The encoding of files without a byte order mark, if it is not UTF-8.
        sheet: The sheet of a workbook.
        no_header: Tables have no header, and their columns are called "1", "2" and so on.
        missing: Whether a null or absent hypothesis is an error, is empty, or is left out.
            "skip" also leaves out a segment without a reference.
        by_position: Pair files by position, and do not check their ids.
        strip_think: Remove all up to `</think>` from each hypothesis, even inside a line.
        without_references: Read hypotheses only.
        with_sources: Read `Corpus.sources` from a field with a usual name, such as "source".
        with_samples: Give a list of samples for each problem, from a list in its record or from
            rows with one id.

    Raises:
        ValueError: A file is faulty or unclear. The message names the line and the remedy.
        OSError: A file cannot be read.
    """
    options = {
        "hyp_field": hyp_field,
        "ref_fields": _several(ref_field),
        "systems": _several(systems),
        "source_file": sources,
        "source_field": source_field,
        "with_sources": with_sources,
        "with_samples": with_samples,
        "id_field": id_field,
        "group_field": group_field,
        "join_by": join_by,
        "resegment": resegment,
        "format": format,
        "encoding": encoding,
        "sheet": sheet,
        "no_header": no_header,
        "missing": missing,
        "by_position": by_position,
        "strip_think": strip_think,
        "without_references": without_references,
    }
    found = read_corpus(_several(hypotheses), _several(references), options)
    if found.pop("has_alternatives"):
        found["references"] = _TrnReferences(found["references"])
    return Corpus(**found)


def score_files(command: str, *files: Path, **flags: object) -> Report:
    """Runs a scoring command of the program, such as "wer" or "classify", with the same results.

    `tg.score_files("wer", "hyp.trn", references=["ref.trn"], ci=True)["wer"].score` is one value.

    Args:
        command: As after `textgauge` on the command line.
        files: Each system's file.
        flags: The command's flags, with underscores for hyphens. `references` is `-r`. A switch
            takes True, and a flag that may be repeated a list. A dict holds the options of the
            metric that it is named after, or the `gates`.
    """
    return _score_files(command, list(files), flags)


def _several(given: Any) -> list[Any]:
    if isinstance(given, str) or hasattr(given, "__fspath__"):
        return [given]
    return [] if given is None else list(given)
