"""Prints transformers.json: what transformers gives on the models of tiny.rs.

cargo test -p textgauge-neural --test neural -- --ignored write_models
python make_reference.py target/tmp > transformers.json
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

TEXT = (
    "The tide was late, and the 猫 slept on the café's roof until the ferry came in. "
    "Nobody on the quay had seen such a flat sea; the gulls stood about like clerks, "
    "and the harbour officer wrote 0.4 m in the notebook that he keeps by the door. "
    "By noon the wind had turned, and the first boats were out past the light."
)
PAIRS = [
    ("the cat sat", "a cat sat on the mat"),
    ("猫 在 睡觉 <pad> é", "狗在睡觉</s>"),
    (TEXT, "the ferry"),
]
ENCODERS = ["bert", "distilbert", "mpnet", "roberta", "xlm-roberta"]
WINDOW, STRIDE = 150, 100


def embeddings(model: Any, ids: list[int], limit: int, layer: int) -> Any:
    """Each token's row comes from the first window that holds it clear of the far margin."""
    size = min(len(ids), limit - 2)
    rows: list[Any] = []
    while len(rows) <= len(ids):
        start = min(max(len(rows) - 1 - size // 8, 0), len(ids) - size)
        window = torch.tensor([[0, *ids[start : start + size], 2]])
        output = model(window, output_hidden_states=True).hidden_states[layer][0]
        end = size + 2 if start + size == len(ids) else size + 1 - size // 8
        rows.extend(output[len(rows) - start : end])
    return torch.nn.functional.normalize(torch.stack(rows))


def bertscores(folder: Path) -> list[float]:
    """Precision, recall and F1 of each pair at each layer."""
    model = transformers.AutoModel.from_pretrained(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    space, limit = " " * (folder.name == "roberta"), 150 if folder.name.endswith("bert") else 148
    values = []
    for pair in PAIRS:
        ids = [tokenizer.encode(space + text, add_special_tokens=False).ids for text in pair]
        counted = [torch.tensor([token not in (0, 2) for token in [0, *side, 2]]) for side in ids]
        for layer in range(3):
            left, right = (embeddings(model, side, limit, layer) for side in ids)
            cosines = left @ right.T
            p, r = cosines.amax(1)[counted[0]].mean(), cosines.amax(0)[counted[1]].mean()
            values += [p.item(), r.item(), (2 * p * r / (p + r)).item()]
    return values


def log_probabilities(folder: Path) -> list[float]:
    """The sums of runs of eight tokens."""
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    ids = [0, *tokenizer.encode(TEXT, add_special_tokens=False).ids, 2]
    values: dict[int, float] = {}
    for start in range(0, len(ids), STRIDE):
        window = ids[start : start + WINDOW]
        rows = model(torch.tensor([window])).logits[0].double().log_softmax(-1)
        for at, token in enumerate(window[1:]):
            values.setdefault(start + at, rows[at, token].item())
    ordered = list(values.values())
    return [sum(ordered[at : at + 8]) for at in range(0, len(ordered), 8)]


torch.set_grad_enabled(False)
source = f"transformers {transformers.__version__}, torch {torch.__version__}"
found: dict[str, Any] = {"source": source, "text": TEXT, "pairs": PAIRS}
for kind in [*ENCODERS, "gpt2", "llama", "qwen2", "qwen3"]:
    score = bertscores if kind in ENCODERS else log_probabilities
    found[kind] = [round(value, 7) for value in score(Path(sys.argv[1]) / kind)]
lines = (f"{json.dumps(key)}: {json.dumps(v, ensure_ascii=False)}" for key, v in found.items())
print("{\n" + ",\n".join(lines) + "\n}")
