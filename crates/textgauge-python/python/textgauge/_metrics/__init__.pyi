# Written by `cargo xtask generate`.
from .bleu import bleu as bleu
from .chrf import chrf as chrf
from .cider import cider as cider
from .meteor import meteor as meteor
from .rouge import rouge as rouge
from .tfidf import tfidf as tfidf
