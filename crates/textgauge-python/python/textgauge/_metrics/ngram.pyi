# Written by `cargo xtask generate`.
from collections.abc import Sequence
from typing import Literal
from typing import TypedDict

NgramOptions = TypedDict("NgramOptions", {
    "order": int,
    "smoothing": Literal["kneser-ney", "mle", "add-k", "witten-bell"],
    "k": float,
    "tokenize": Literal["auto", "whitespace", "jieba", "char", "mixed"],
    "prune": int | Sequence[int],
    "min_count": int,
    "skip_symbols": bool,
    "discount_fallback": bool,
    "interpolate_unigrams": bool,
    "vocab_pad": int,
    "padding": Literal["single", "full"],
}, total=False)
