"""What sacreBLEU's program prints."""

import json
from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from ._tables import booktabs, grid
from .metrics.base import Score, Signature
from .significance import Result

_SIGNIFICANCE = 0.05


def print_scores(scores: Sequence[tuple[Score, Signature]], flags: Namespace) -> None:
    """The scores of one system."""
    if flags.format == "json":
        items = [
            score.format(flags.width, score_only=True)
            if flags.score_only
            else score.to_json(flags.width, signature.format(), signature.settings())
            for score, signature in scores
        ]
        print(items[0] if len(items) == 1 else "[\n" + ",\n".join(items) + "\n]")
        return
    lines = [
        score.format(flags.width, flags.score_only, signature.format(flags.short))
        for score, signature in scores
    ]
    # The first signs of equality stand under each other.
    column = max(line.find("=") for line in lines)
    for line in lines:
        print(" " * (column - line.find("=")) + line)


def print_table(
    columns: Mapping[str, Sequence[Any]], signatures: Mapping[str, Signature], flags: Namespace
) -> None:
    """Several systems. The first column has their names, and the others texts or `Result`s."""
    if flags.format == "json":
        keys = ["system", *signatures]
        rows = [dict(zip(keys, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        print(json.dumps(rows, indent=4, default=vars))
        return
    shown = {}
    for heading, cells in columns.items():
        if flags.paired_bs and heading in signatures:
            heading += " (μ ± 95% CI)"
        shown[heading] = [cell if isinstance(cell, str) else _cell(cell, flags) for cell in cells]
    print(booktabs(shown) if flags.format == "latex" else grid(shown), end="\n\n")
    if flags.paired_bs or flags.paired_ar:
        _print_method(columns["System"][0], flags)
    _print_title("Metric signatures")
    for name, signature in signatures.items():
        print(f" - {name:<10} {signature.format(flags.short)}")


def _cell(result: Result, flags: Namespace) -> str:
    width = flags.width
    text = f"{result.score:.{width}f}"
    if result.mean is not None:
        text += f" ({result.mean:.{width}f} ± {result.ci:.{width}f})"
    if result.p_value is not None:
        text += " " if flags.format == "latex" else "\n"
        text += f"(p = {result.p_value:.4f})" + "*" * (result.p_value <= _SIGNIFICANCE)
    return text


def _print_method(baseline: str, flags: Namespace) -> None:
    if flags.paired_bs:
        _print_title(f"Paired bootstrap resampling test with {flags.paired_bs_n} resampling trials")
    else:
        _print_title(f"Paired approximate randomization test with {flags.paired_ar_n} trials")
    print(f" - Every system is tested against {baseline}.")
    print(" - p is the chance of so large a difference, either way, between equally good systems.")
    print(f" - A star marks p ≤ {_SIGNIFICANCE}, with no correction for the number of tests.\n")


def _print_title(title: str) -> None:
    rule = "-" * len(title)
    print(rule, title, rule, sep="\n")
