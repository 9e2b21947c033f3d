"""The examples of the manual, and what a type checker makes of the stubs."""

import ast
import functools
import math
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from mypy import api as mypy

import textgauge as tg

ROOT = Path(__file__).parents[3]
PAGES = {
    path.name: path.read_text("utf-8")
    for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
}
MODELS_OF_PAGES = {
    "bertscore.md": ["FacebookAI/roberta-base", "google-bert/bert-base-multilingual-cased"],
    "transformer-perplexity.md": ["openai-community/gpt2"],
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def is_shown(value, shown):
    """Whether `value` is the literal `shown`, to as many decimals as that has."""
    if isinstance(shown, dict):
        return is_shown(list(value.items()), list(shown.items()))
    if isinstance(shown, (list, tuple)):
        return len(value) == len(shown) and all(map(is_shown, value, shown))
    if isinstance(shown, float):
        decimals = max(4, len(repr(shown).partition(".")[2]))
        return math.isclose(value, shown, abs_tol=0.51 * 10**-decimals)
    return value == shown


def run_statement(statement, comment, names):
    """A comment after an expression shows its value, or what it prints."""
    if not (comment and isinstance(statement, ast.Expr)):
        exec(compile(ast.Module([statement], []), "example", "exec"), names)
        return
    code, printed = ast.unparse(statement), []
    value = eval(code, names | {"print": printed.append})
    if printed:
        assert str(printed[0]).startswith(comment.removesuffix("...")), code
    else:
        assert is_shown(value, ast.literal_eval(comment)), f"{code} is {value}"


@functools.cache
def run_examples(page):
    names = {}
    for code in blocks(page, "python"):
        lines = code.encode().split(b"\n")
        for statement in ast.parse(code).body:
            after = lines[statement.end_lineno - 1][statement.end_col_offset :].decode()
            run_statement(statement, after.strip().removeprefix("# "), names)
    return names


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The folder in which examples run, which holds only tests/."""
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def examples(folder):
    return run_examples("python.md")


def need_models(page, monkeypatch):
    """No test downloads a model; `cargo xtask golden neural` puts these in the cache."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    home = Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"))
    cache = Path(os.environ.get("HF_HUB_CACHE", home / "hub"))
    # The fixtures pin commits, and the manual takes `main`, so a cache of its own links the two.
    own = Path("hub").absolute()
    monkeypatch.setenv("HF_HUB_CACHE", str(own))
    for model in MODELS_OF_PAGES.get(page, []):
        name = f"models--{model.replace('/', '--')}"
        weights = next((cache / name).glob("snapshots/*/model.safetensors"), None)
        if not (weights and hasattr(tg, "bertscore")):
            pytest.skip(f"needs the cargo feature neural, and {model} in the cache")
        (own / name / "refs").mkdir(parents=True)
        (own / name / "refs/main").write_text(weights.parent.name)
        (own / name / "snapshots").symlink_to(weights.parent.parent)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_a_pages_examples_give_what_they_show(page, folder, monkeypatch):
    need_models(page, monkeypatch)
    run_examples(page)


@pytest.mark.parametrize("page", MODELS_OF_PAGES)
def test_the_commands_that_need_a_model(page, folder, monkeypatch):
    need_models(page, monkeypatch)
    for line in blocks(page, "sh")[0].splitlines():
        subprocess.run([sys.executable, "-m", *shlex.split(line, comments=True)], check=True)


@pytest.mark.parametrize("example", ["2 / 3  # 0.6666", "[1, 2]  # [1]", "print(12)  # 13..."])
def test_a_wrong_example_is_noticed(example, monkeypatch):
    monkeypatch.setitem(PAGES, "wrong.md", f"```python\n{example}\n```")
    with pytest.raises(AssertionError):
        run_examples("wrong.md")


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
