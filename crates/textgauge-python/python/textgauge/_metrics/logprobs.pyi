# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict

LogprobsOptions = TypedDict("LogprobsOptions", {
    "log_base": object,
    "unit": Literal["bits", "nats"],
}, total=False)
