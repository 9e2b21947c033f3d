# Written by `cargo xtask generate`.
from .bleu import bleu as bleu
from .chrf import chrf as chrf
from .rouge import rouge as rouge
