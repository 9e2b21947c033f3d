# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict

PerplexityOptions = TypedDict("PerplexityOptions", {
    "tokenize": Literal["auto", "whitespace", "jieba", "char", "mixed"],
    "markers": Literal["both", "start", "end", "none"],
    "unit": Literal["bits", "nats"],
}, total=False)
