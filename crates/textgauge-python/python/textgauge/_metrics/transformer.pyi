# Written by `cargo xtask generate`.
from os import PathLike
from typing import TypedDict

TransformerOptions = TypedDict("TransformerOptions", {
    "model": str | PathLike[str],
    "revision": str | PathLike[str] | None,
    "window": int | None,
    "stride": int | None,
    "bos": bool,
    "eos": bool,
    "bos_token": str | PathLike[str] | None,
    "eos_token": str | PathLike[str] | None,
}, total=False)
