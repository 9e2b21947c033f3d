"""The systems and references of sacreBLEU's program, with the lines and columns that it sees."""

import codecs
import warnings
from argparse import Namespace

import textgauge as tg
from textgauge._native.compat import read_verbatim

_STANDARD_INPUT = "-"
_BYTE_ORDER_MARK = "\ufeff"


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
        rows = [line.split("\t") for line in _read(_STANDARD_INPUT, flags.encoding)]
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
    text = read_verbatim(path, encoding)
    if codecs.lookup(encoding).name == "utf-8-sig":
        text = text.removeprefix(_BYTE_ORDER_MARK)
    elif text.startswith(_BYTE_ORDER_MARK):
        warnings.warn(
            f"{_name(path)} opens with a byte order mark, which sacreBLEU scores as text; "
            "add --encoding utf-8-sig to leave it out",
            tg.InputWarning,
            stacklevel=1,
        )
    if not text:
        raise ValueError(f"{_name(path)} is empty")
    return [line.rstrip() for line in text.removesuffix("\n").split("\n")]


def _name(path: str) -> str:
    return "standard input" if path == _STANDARD_INPUT else path


def _columns(path: str, rows: list[list[str]], count: int) -> list[list[str]]:
    for number, row in enumerate(rows, 1):
        if len(row) != count:
            raise ValueError(f"{_name(path)}:{number}: tabs part {len(row)} fields, not {count}")
    return [list(column) for column in zip(*rows, strict=True)]
