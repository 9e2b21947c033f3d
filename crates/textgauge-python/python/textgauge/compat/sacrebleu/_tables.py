"""The tables in which sacreBLEU's program prints several systems."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

Columns = Mapping[str, Sequence[str]]

# A column is at least this much wider than its heading.
_HEADING_MARGIN = 2

_LATEX_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        "^": r"\^{}",
        "~": r"\textasciitilde{}",
        "\\": r"\textbackslash{}",
        "<": r"\ensuremath{<}",
        ">": r"\ensuremath{>}",
    }
)


def _widths(columns: Columns) -> list[int]:
    return [
        max(len(heading) + _HEADING_MARGIN, *map(len, "\n".join(cells).split("\n")))
        for heading, cells in columns.items()
    ]


def _rows(columns: Columns) -> list[Sequence[str]]:
    return [list(columns), *zip(*columns.values(), strict=True)]


def _padded(cells: Sequence[str], widths: list[int]) -> list[str]:
    """The first cell to the right and the others centred, each with a space on either side."""
    return [
        f" {cell:{'^' if at else '>'}{width}} "
        for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
    ]


def grid(columns: Columns) -> str:
    """A table drawn with box characters. A cell may have several lines."""
    widths = _widths(columns)

    def rule(left: str, line: str, crossing: str, right: str) -> str:
        return left + crossing.join(line * (width + 2) for width in widths) + right

    def drawn(row: Sequence[str]) -> str:
        lines = zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
        return "\n".join(f"│{'│'.join(_padded(line, widths))}│" for line in lines)

    headings, *rows = map(drawn, _rows(columns))
    body = f"\n{rule(*'├─┼┤')}\n".join(rows)
    return "\n".join([rule(*"╒═╤╕"), headings, rule(*"╞═╪╡"), body, rule(*"╘═╧╛")])


def booktabs(columns: Columns) -> str:
    """A LaTeX table."""
    widths = _widths(columns)
    headings, *rows = (
        "&".join(cell.translate(_LATEX_ESCAPES) for cell in _padded(row, widths)) + r"\\"
        for row in _rows(columns)
    )
    opening = rf"\begin{{tabular}}{{r{'c' * (len(widths) - 1)}}}"
    lines = [opening, r"\toprule", headings, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines)
