# Written by `cargo xtask generate`.
from os import PathLike
from typing import Literal
from typing import TypedDict

PerplexityOptions = TypedDict("PerplexityOptions", {
    "tokenize": Literal["auto", "whitespace", "jieba", "char", "mixed", "ja-mecab", "ko-mecab", "sentencepiece"],
    "tokenizer_model": str | PathLike[str] | None,
    "markers": Literal["both", "start", "end", "none"],
    "unit": Literal["bits", "nats"],
}, total=False)
