"""Renews a part of learned.json, and the files in pickled/, from the models of tiny.rs.

cargo test -p textgauge-neural --test neural -- --ignored write_models
python make_learned_reference.py target/tmp PART...

The parts comet, consistency and word_list need unbabel-comet, and embedding sentence-transformers.
The two packages cannot share an environment.
"""

import json
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

HERE = Path(__file__).resolve().parent
LONG = "The tide was late, and the gulls stood about like clerks. " * 4
SEGMENTS = [
    {"src": "Die Katze sass.", "mt": "The Cat sat", "ref": "a cat sat on the mat"},
    {"src": "the cat sleeps", "mt": "猫 在 睡觉 <pad> é", "ref": "狗在睡觉</s>"},
    {"src": LONG, "mt": "", "ref": "the ferry"},
    {"src": LONG[:90], "mt": LONG.upper(), "ref": LONG[9:]},
]
# Each variant's checkpoint, and the settings that its hparams.yaml changes.
COMET_VARIANTS = {
    "sparsemax": ("regression", {}),
    "standardized": ("regression", {"layer_transformation": "softmax", "layer_norm": True}),
    "one layer": ("regression", {"layer": 1, "pool": "max", "final_activation": "Sigmoid"}),
    "referenceless": ("referenceless", {"pool": "cls"}),
    "three passes": ("unified", {}),
    "kiwi": (
        "unified",
        {"input_segments": ["mt", "src"], "layer_transformation": "sparsemax_patch"},
    ),
}


def comet() -> dict[str, Any]:
    """Saves a checkpoint of each kind as training would, and scores the segments with it."""
    import pytorch_lightning
    from comet import models

    classes = {
        "regression": models.RegressionMetric,
        "referenceless": models.ReferencelessRegression,
        "unified": models.UnifiedMetric,
    }
    for name, kind in classes.items():
        torch.manual_seed(0)
        model = kind(
            pretrained_model="comet-encoder",
            hidden_sizes=[8, 4],
            layer_transformation="sparsemax",
            layer_norm=False,
        )
        scalars = model.layerwise_attention.scalar_parameters
        for parameter, value in zip(scalars, [-0.9, 0.6, 0.3], strict=True):
            parameter.fill_(value)
        model.layerwise_attention.gamma.fill_(0.875)
        for parameter in model.estimator.parameters():
            parameter.mul_(3)
        trainer = pytorch_lightning.Trainer(logger=False)
        trainer.strategy.connect(model)
        trainer.save_checkpoint(HERE / "pickled" / f"{name}.ckpt", weights_only=True)
    found: dict[str, Any] = {"source": f"unbabel-comet {version('unbabel-comet')}", "variants": {}}
    for variant, (name, changes) in COMET_VARIANTS.items():
        path = HERE / "pickled" / f"{name}.ckpt"
        model = classes[name].load_from_checkpoint(path, strict=False, **changes)
        scores = model.predict(SEGMENTS, batch_size=1, gpus=0, num_workers=0).scores
        settings = {"class_identifier": model.hparams.class_identifier, **changes}
        found["variants"][variant] = {"checkpoint": name, "settings": settings, "scores": scores}
    return found


def consistency() -> dict[str, Any]:
    """Entailment less contradiction, with each source and hypothesis as one chunk."""
    found: dict[str, Any] = {"source": f"transformers {transformers.__version__}"}
    for kind in ["bert", "distilbert", "mpnet", "roberta", "xlm-roberta"]:
        model = transformers.AutoModelForSequenceClassification.from_pretrained(kind)
        tokenizer = Tokenizer.from_file(f"{kind}/tokenizer.json")
        tokenizer.enable_truncation(100)
        found[kind] = []
        for segment in SEGMENTS:
            pair = tokenizer.encode(segment["src"].strip(), segment["mt"].strip())
            types = {"token_type_ids": torch.tensor([pair.type_ids])} if kind == "bert" else {}
            chances = model(torch.tensor([pair.ids]), **types).logits[0].softmax(0)
            found[kind].append((chances[2] - chances[1]).item() if segment["mt"] else 0.0)
    return found


def embedding() -> dict[str, Any]:
    """The cosine of each hypothesis and its reference."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentences", device="cpu")
    pairs = (model.encode([it["mt"], it["ref"]], normalize_embeddings=True) for it in SEGMENTS)
    return {
        "source": f"sentence-transformers {version('sentence-transformers')}",
        "scores": [float(left @ right) for left, right in pairs],
    }


def word_list() -> dict[str, Any]:
    """Saves a model as older ones are stored, and gives the cosines of its tokens' means."""
    model = transformers.AutoModel.from_pretrained("narrow-bert")
    model.save_pretrained("old", safe_serialization=False)
    shutil.copy("old/pytorch_model.bin", HERE / "pickled")
    letters = [*"abcdefghijklmnopqrstuvwxyzTC.,<>/é猫狗在"]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", *letters, *(f"##{c}" for c in letters)]
    Path("old/vocab.txt").write_text("\n".join(words) + "\n")
    found: dict[str, Any] = {"source": f"transformers {transformers.__version__}", "words": words}
    for name, settings in {"uncased": {}, "cased": {"do_lower_case": False}}.items():
        tokenizer = transformers.AutoTokenizer.from_pretrained("old", **settings)
        found[name] = []
        for segment in SEGMENTS:
            texts = (segment["mt"], segment["ref"])
            ids = (tokenizer.encode(text, truncation=True, max_length=150) for text in texts)
            means = (model(torch.tensor([it])).last_hidden_state.mean(1) for it in ids)
            found[name].append(torch.cosine_similarity(*means).item())
    return found


def main() -> None:
    """Renews the parts that the arguments name."""
    torch.set_grad_enabled(False)
    os.chdir(sys.argv[1])
    file = HERE / "learned.json"
    found = {**json.loads(file.read_text()), "segments": SEGMENTS}
    for part in [comet, consistency, embedding, word_list]:
        if part.__name__ in sys.argv[2:]:
            found[part.__name__] = part()
    lines = (f"{json.dumps(key)}: {json.dumps(v, ensure_ascii=False)}" for key, v in found.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


main()
