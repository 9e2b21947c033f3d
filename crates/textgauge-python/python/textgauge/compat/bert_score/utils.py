"""What callers of bert-score look up before they score, as evaluate's own module does."""

import re
from collections import defaultdict

import textgauge as tg

__all__ = ["get_hash", "lang2model", "model2layers"]

# These are also the names under which that package files its baselines.
lang2model = defaultdict(
    lambda: "bert-base-multilingual-cased",
    {
        "en": "roberta-large",
        "zh": "bert-base-chinese",
        "tr": "dbmdz/bert-base-turkish-cased",
        "en-sci": "allenai/scibert_scivocab_uncased",
    },
)


class _Layers(dict[str, int]):
    """The layer that textgauge picks for each model. The first look loads the model."""

    def __missing__(self, model: str) -> int:
        signature = tg.score("a", "a", "bertscore", preset="bert-score", model=model)[
            "bertscore"
        ].signature
        (layer,) = re.findall(r"\|layer:(\d+)", signature)
        self[model] = int(layer)
        return self[model]


model2layers = _Layers()


def get_hash(
    model: str,
    num_layers: int,
    idf: bool,
    rescale_with_baseline: bool,
    use_custom_baseline: bool,
    use_fast_tokenizer: bool,
) -> str:
    """A name for these options, which says that textgauge gave the scores."""
    baseline = "custom" if use_custom_baseline else "packaged"
    fields = {
        "textgauge": tg.__version__,
        "model": model,
        "layer": num_layers,
        "idf": idf,
        "baseline": baseline if rescale_with_baseline else None,
        "fast_tokenizer": use_fast_tokenizer,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())
