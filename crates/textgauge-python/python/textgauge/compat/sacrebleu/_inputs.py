"""The files of sacreBLEU's program, read as it reads them so that the scores are the same."""

import io
import sys
from argparse import Namespace
from typing import IO

from .utils import smart_open

_STANDARD_INPUT = "standard input"


def read_references(flags: Namespace) -> list[list[str]]:
    """One list for each reference file, or for each column of the only one."""
    if not flags.refs:
        raise ValueError("name the reference files, and put them before -i and -m")
    if flags.num_refs == 1:
        return [_read(path, flags.encoding) for path in flags.refs]
    if len(flags.refs) > 1 or flags.num_refs < 1:
        raise ValueError("--num-refs takes the number of columns in a single reference file")
    lines = _read(flags.refs[0], flags.encoding)
    rows = [line.split("\t", flags.num_refs - 1) for line in lines]
    return _columns(flags.refs[0], rows, flags.num_refs)


def read_systems(flags: Namespace, is_paired: bool) -> dict[str, list[str]]:
    """Each system's lines by its name. On standard input, each column is a system."""
    if flags.input is None:
        lines = _lines(_STANDARD_INPUT, io.TextIOWrapper(sys.stdin.buffer, flags.encoding))
        rows = [line.split("\t") for line in lines]
        systems = _columns(_STANDARD_INPUT, rows, len(rows[0]))
        names = ["Baseline"] * is_paired + [f"System {at + 1}" for at in range(len(systems))]
        return dict(zip(names, systems, strict=False))

    if not flags.input:
        raise ValueError("-i needs a file")
    first, *others = flags.input
    if is_paired:
        # A pattern for all systems matches the baseline's file again.
        others = [path for path in others if path != first]
    if len({first, *others}) <= len(others):
        raise ValueError("-i names a file twice")
    paths = {f"Baseline: {first}" if is_paired else first: first, **{it: it for it in others}}
    return {name: _read(path, flags.encoding) for name, path in paths.items()}


def _read(path: str, encoding: str) -> list[str]:
    with smart_open(path, encoding=encoding) as file:
        return _lines(path, file)


def _lines(name: str, file: IO[str]) -> list[str]:
    try:
        lines = [line.rstrip() for line in file]
    except UnicodeError as error:
        raise ValueError(f"{name}: {error}; name its encoding with --encoding") from None
    except (EOFError, OSError) as error:
        raise ValueError(f"{name}: {error}") from None
    if not lines:
        raise ValueError(f"{name} is empty")
    return lines


def _columns(name: str, rows: list[list[str]], count: int) -> list[list[str]]:
    for number, row in enumerate(rows, 1):
        if len(row) != count:
            raise ValueError(f"{name}:{number}: tabs part {len(row)} fields, not {count}")
    return [list(column) for column in zip(*rows, strict=True)]
