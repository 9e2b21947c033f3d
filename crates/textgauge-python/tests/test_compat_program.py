"""`python -m textgauge.compat.sacrebleu` against sacreBLEU's own program."""

import gzip
import json
import re
import subprocess
import sys

import pytest

FILES = {
    "ref": "The ferry left at noon today.\n渡轮已经离开港口\nBring a warm coat, she said.\n",
    "ref2": "At noon the ferry left.\r\n渡轮离港了\r\n\r\n",
    "old_1": "The ferry left at one.\n渡轮已经离港\nShe said: bring a coat!\n",
    "new": "the ferry left at noon today\n渡轮已经离开\nBring a warm coat.",
    "short": "The ferry\n",
}
BOTH = "a b c d\ta b x d\nthe ferry left\tThe ferry left at noon\nBring a coat\tcoat\n"


@pytest.fixture
def run(tmp_path):
    for name, text in {**FILES, "both": BOTH}.items():
        (tmp_path / name).write_bytes(text.encode())
    (tmp_path / "ref.gz").write_bytes(gzip.compress(FILES["ref"].encode()))
    (tmp_path / "gbk").write_bytes(FILES["ref"].encode("gbk"))

    def run(flags, program="textgauge.compat.sacrebleu"):
        command = [sys.executable, "-m", program, *flags.split()]
        return subprocess.run(
            command, cwd=tmp_path, input=BOTH, capture_output=True, encoding="utf-8"
        )

    return run


def without_signatures(text):
    text = re.sub(r'"(signature|version)": ".*"', r"\1", text)
    text = re.sub(r"\|v:[^ \n]+", "", text)
    text = re.sub(r"(textgauge|nrefs):[^ \n]+", "", text)
    # The lines of several metrics are indented by the lengths of their signatures.
    return re.sub(r"(?m)^ +(?=\w+\+*\|)", "", text)


@pytest.mark.parametrize(
    "flags",
    [
        "ref.gz ref2 -i old_1 -m ter chrf bleu -cw 2 -lc -s floor --ter-normalized",
        "ref -i new -l en-zh -b -w 3",
        "ref -i new -m bleu chrf -b",
        "ref -i new -m bleu chrf ter -f text -sh -tok intl --chrf-whitespace --ter-no-punct",
        "ref ref2 -i old_1 -sl",
        "both -nr 2 -i new -sl -m chrf -b",
        "ref -i old_1 new -m bleu ter",
        "ref -i old_1 new -m chrf bleu -f text",
        "ref -i old_1 new -f latex -w 2",
        "ref -f text",
    ],
)
def test_it_prints_the_same_but_for_the_signature(run, flags):
    ours, theirs = run(flags), run(flags, "sacrebleu")
    assert (ours.returncode, theirs.returncode) == (0, 0), ours.stderr
    assert without_signatures(ours.stdout) == without_signatures(theirs.stdout)


def test_a_byte_order_mark_is_scored_as_sacrebleu_does_with_a_warning(run, tmp_path):
    (tmp_path / "marked").write_bytes(FILES["ref"].encode("utf-8-sig"))
    ours = run("ref -i marked -b")
    assert ours.stdout == run("ref -i marked -b", "sacrebleu").stdout != "100.0\n"
    assert "utf-8-sig" in ours.stderr
    assert run("ref -i marked -b --encoding utf-8-sig").stdout == "100.0\n"


def test_an_interval_has_the_same_keys_and_says_whose_it_is(run):
    ours, theirs = run("ref -i new -ci"), run("ref -i new -ci", "sacrebleu")
    assert list(json.loads(ours.stdout)) == list(json.loads(theirs.stdout))
    assert "are textgauge's" in ours.stderr


@pytest.mark.parametrize("test", ["--paired-bs -f text", "--paired-ar -f latex"])
def test_a_paired_test_has_the_same_table(run, test):
    def layout(program):
        table = run(f"ref -i old_1 new old_1 -m chrf {test}", program).stdout.split("\n\n")[0]
        return re.sub(r"-?[\d.]+|[ ─═*]", "", table)

    assert "(p=)" in layout("sacrebleu")
    assert layout("textgauge.compat.sacrebleu") == layout("sacrebleu")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-t wmt22 -l en-de -i new", "--echo ref"),
        ("-i new ref", "before -i"),
        ("ref -i short", "short has 1 lines, but ref has 3"),
        ("ref -i absent", "absent"),
        ("gbk -i new", "--encoding"),
        ("ref -nr 2 -i new", "ref:1:"),
        ("ref -i new --paired-bs", "two or more"),
    ],
)
def test_a_mistake_gets_one_line(run, flags, words):
    ended = run(flags)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1)
    assert words in ended.stderr
