# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict

NgramOptions = TypedDict("NgramOptions", {
    "order": int,
    "smoothing": Literal["kneser-ney", "mle", "add-k", "witten-bell"],
    "k": float,
    "tokenize": Literal["auto", "whitespace", "jieba", "char", "mixed", "ja-mecab", "ko-mecab", "sentencepiece"],
    "tokenizer_model": str | PathLike[str] | None,
    "prune": int | Sequence[int],
    "min_count": int,
    "skip_symbols": bool,
    "discount_fallback": bool,
    "interpolate_unigrams": bool,
    "vocab_pad": int,
    "padding": Literal["single", "full", "none"],
}, total=False)
