"""Stand-ins for other evaluation packages: switch by changing an import, or by `install()`.

>>> from textgauge.compat import sacrebleu
>>> round(sacrebleu.sentence_bleu("a cat is on the table", ["there is a cat on the table"]).score)
34

They have those packages' argument order and scales, and call the matching preset. An option that
they lack raises an exception, and so does setting an attribute that they would not heed.
"""

import importlib
from types import ModuleType

from ._install import PACKAGES, install

__all__ = ["install"]


def __getattr__(name: str) -> ModuleType:
    """Imports a stand-in on first use, so that `compat.evaluate.load` needs no other import."""
    if name not in (*PACKAGES, "pycocoevalcap"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
