# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

LogprobsOptions = TypedDict("LogprobsOptions", {
    "log_base": object,
    "unit": Literal["bits", "nats"],
}, total=False)

def logprobs(
    logprobs: Rows,
    *,
    texts: Rows | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    log_base: object = "e",
    unit: Literal["bits", "nats"] = "bits",
) -> Scores:
    """Perplexity from the log probabilities that some model gave its tokens.

    Args:
        logprobs: For each text, the log probability of each token. A row may start with None.
        texts: The texts, which add the scores per word and per byte.
        preset: The outside tool to reproduce. Options win over it.
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        log_base: The base of the logarithms: e, or a number such as 2 or 10. Default: "e".
        unit: The unit of the cross-entropy. Default: "bits".
            "bits": Logarithms in base 2.
            "nats": Natural logarithms, as in a training loss.
    """
