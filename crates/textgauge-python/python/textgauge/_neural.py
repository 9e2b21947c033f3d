"""Transformer models. Their metrics come from the registry, like every text metric."""

from __future__ import annotations

from ._native import neural as _native

__all__ = ["release_models"]


def release_models() -> None:
    """Free the last model of each metric, which stays loaded between calls."""
    if hasattr(_native, "release_models"):
        _native.release_models()


def _show_download(title: str, share: float | None, is_first: bool, is_over: bool) -> None:
    """Keep one line up to date at a terminal or in a notebook; a log gets one line a file."""
    done = "" if share is None else f": {share:.0%}"
    _show(f"\r{title}{done}" + "\n" * is_over, in_a_log=f"{title}\n" * is_first)


def _show_encoding(title: str, share: float | None, _is_first: bool, is_over: bool) -> None:
    """Keep one line up to date at a terminal or in a notebook, and leave nothing behind."""
    line = title if share is None else f"{share:4.0%}, {title}"
    _show("\r" + (" " * len(line) + "\r" if is_over else line), in_a_log="")


def _show(on_screen: str, in_a_log: str) -> None:
    import contextlib
    import os
    import sys

    switch = os.environ.get("HF_HUB_DISABLE_PROGRESS_BARS", "")
    if sys.stderr is None or switch.upper() in ("1", "ON", "YES", "TRUE"):
        return
    with contextlib.suppress(OSError, ValueError):
        is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        print(on_screen if is_watched else in_a_log, end="", file=sys.stderr, flush=True)
