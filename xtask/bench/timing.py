"""What the Python workers of `cargo xtask bench` share."""

import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean
from typing import TypeVar

T = TypeVar("T")


def lines(path: str) -> list[str]:
    """The lines of a file, cut at line feeds only."""
    return Path(path).read_bytes().decode().removesuffix("\n").split("\n")


def pairs(files: list[str]) -> list[tuple[str, str]]:
    """Each hypothesis with its first reference, from JSON Lines or from two files of lines."""
    if files[0].endswith(".jsonl"):
        return [(item["hyp"], item["refs"][0]) for item in map(json.loads, lines(files[0]))]
    return list(zip(lines(files[0]), lines(files[1]), strict=True))


def report(call: Callable[[], T], numbers: Callable[[T], Iterable[float]], calls: int = 1) -> None:
    """Time `call`, and print the seconds for each of its `calls` and the `numbers` it gave."""
    started = time.perf_counter()
    outcome = call()
    seconds = (time.perf_counter() - started) / calls
    print(json.dumps({"seconds": seconds, "result": [float(n) for n in numbers(outcome)]}))


def report_each(files: list[str], call: Callable[[str, str], float]) -> None:
    """Time one `call` for each of the `pairs` of these files, and print the mean of its results."""
    given = pairs(files)
    report(lambda: [call(*pair) for pair in given], lambda found: [fmean(found)], len(given))
