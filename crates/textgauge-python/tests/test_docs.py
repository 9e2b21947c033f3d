"""The examples of the manual, and what a type checker makes of the stubs."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from mypy import api as mypy

DOCS = Path(__file__).parents[3] / "docs"


def run_examples(page, folder):
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for code in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL):
            exec(compile(code, page, "exec"), names)
    return names


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return run_examples("python.md", tmp_path_factory.mktemp("examples"))


def test_the_distributed_examples(tmp_path):
    assert run_examples("distributed.md", tmp_path)["result"]["bleu"].segments == 4


def test_the_reward_function(examples):
    assert examples["chrf_reward"](["a b", ""], reference=["a b"] * 2, prompts=["p"] * 2) == [1, 0]


def test_compute_metrics(examples):
    words = {0: "", 1: "the", 2: "ferry", 3: "leaves"}
    tokenizer = SimpleNamespace(
        pad_token_id=0,
        batch_decode=lambda rows, skip_special_tokens: [
            " ".join(words[token] for token in row) for row in rows
        ],
    )
    prediction = SimpleNamespace(
        predictions=np.array([[1, 2, -100]]), label_ids=np.array([[1, 2, 3, -100]])
    )
    metrics = examples["metrics_for"](tokenizer)(prediction)
    assert metrics["rouge1"] == pytest.approx(0.8)
    assert all(type(value) is float for value in metrics.values())


def test_a_type_checker_knows_the_keywords():
    code = """import textgauge as tg
a: float = tg.bleu(["a"], [["a", None]], tokenize="zh").score
b: float = tg.rouge("a", "a", types=["rouge1"])["rouge1"].score
tg.bleu("a", "a", tokenise="zh")
tg.rouge("a", "a", stem="yes")
"""
    report, _, _ = mypy.run(["--config-file=", "--strict", "--command", code])
    assert re.findall(r":(\d+): error", report) == ["4", "5"], report
