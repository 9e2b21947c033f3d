"""Docstrings for options, from the registry."""

from __future__ import annotations

from ._native import options_doc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Function = TypeVar("Function", bound=Callable[..., object])


def documents_options(entry: str) -> Callable[[Function], Function]:
    """End a function's docstring with the options of the registry's `entry`."""

    def document(function: Function) -> Function:
        # From Python 3.13 on, the compiler has already taken the indent off.
        lines = (function.__doc__ or "").rstrip().split("\n")
        indent = min((len(s) - len(s.lstrip()) for s in lines[1:] if s.strip()), default=0)
        own = "\n".join([lines[0], *(line[indent:] for line in lines[1:])])
        function.__doc__ = f"{own}\n\nKeyword Args:\n{options_doc(entry)}"
        return function

    return document
