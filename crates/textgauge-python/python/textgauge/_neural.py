"""Transformer models. `bertscore` comes from the registry, like every text metric."""

from __future__ import annotations

from ._native import neural as _native

__all__ = ["release_models"]


def release_models() -> None:
    """Free the last encoder and the last language model, which stay loaded between calls."""
    if hasattr(_native, "release_models"):
        _native.release_models()


def _show_download(title: str, share: float | None, is_first: bool, is_over: bool) -> None:
    """Keep one line up to date at a terminal or in a notebook; a log gets one line a file."""
    import contextlib
    import os
    import sys

    switch = os.environ.get("HF_HUB_DISABLE_PROGRESS_BARS", "")
    if sys.stderr is None or switch.upper() in ("1", "ON", "YES", "TRUE"):
        return
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            done = "" if share is None else f": {share:.0%}"
            print(f"\r{title}{done}", end="\n" if is_over else "", file=sys.stderr, flush=True)
        elif is_first:
            print(title, file=sys.stderr, flush=True)
