"""What the Python workers of `cargo xtask bench` share."""

import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def lines(path: str) -> list[str]:
    """The lines of a file, cut at line feeds only."""
    return Path(path).read_bytes().decode().removesuffix("\n").split("\n")


def report(call: Callable[[], T], numbers: Callable[[T], Iterable[float]], calls: int = 1) -> None:
    """Time `call`, and print the seconds for each of its `calls` and the `numbers` it gave."""
    started = time.perf_counter()
    outcome = call()
    seconds = (time.perf_counter() - started) / calls
    print(json.dumps({"seconds": seconds, "result": [float(n) for n in numbers(outcome)]}))
