"""The one path of metrics of records, and `score_files` against the program."""

import inspect
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import textgauge as tg

SAMPLES = Path(__file__).parents[3] / "tests" / "samples"

pytestmark = pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")

COLUMNS = {
    "classify": (["a", "b", "c", "a"], ["a", "b", "b", "c"]),
    "class_scores": (np.array([0, 1, 1, 0]), np.array([0.1, 0.8, 0.4, 0.5])),
    "entities": (
        [["B-PER"], ["O"], ["B-LOC"], ["B-LOC"]],
        [["B-PER"], ["B-LOC"], ["B-LOC"], ["O"]],
    ),
    "logprobs": ([[-1.0], [-math.inf], [-2.0, -0.5], [-3.0]],),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_scorer_adds_batches_merges_and_pickles_as_one_call_does(name):
    first, second = (tg.Scorer(name, per_segment=True) for _ in range(2))
    first.update(*(column[:2] for column in COLUMNS[name]))
    second.update(*(column[2:] for column in COLUMNS[name]))
    first = pickle.loads(pickle.dumps(first))
    first.merge(pickle.loads(pickle.dumps(second)))
    whole = getattr(tg, name)(*COLUMNS[name], per_segment=True)
    assert first.result().to_dict() == whole.to_dict()
    for score, result in whole.items():
        np.testing.assert_array_equal(first.result()[score].per_segment, result.per_segment)


def test_a_function_takes_its_columns_by_position_or_by_name():
    gold, pred = COLUMNS["classify"]
    assert list(inspect.signature(tg.classify).parameters)[:3] == ["gold", "pred", "weights"]
    assert tg.classify(pred=pred, gold=gold, weights=None) == tg.classify(gold, pred)
    with pytest.raises(TypeError, match="needs pred"):
        tg.classify(gold)
    with pytest.raises(TypeError, match="gold twice"):
        tg.classify(gold, pred, gold=gold)
    with pytest.raises(TypeError, match="takes no texts"):
        tg.Scorer("classify").update(gold, pred, texts=gold)


def test_results_of_other_rows_are_not_compared_and_no_result_is_merged_twice(tmp_path):
    gold, pred = COLUMNS["classify"]
    with pytest.raises(ValueError, match="differ at index 1"):
        tg.compare(tg.classify(gold, pred, ci=True), tg.classify(gold[::-1], pred[::-1], ci=True))
    result, alike = tg.classify(gold, pred), tg.classify(gold, pred)
    paths = [tmp_path / name for name in "abc"]
    for path, shard in zip(paths, [result, alike, result], strict=True):
        tg.save_stats(shard, path, name=path.name)
    assert tg.merge_stats(paths[:2])["f1"].segments == 8
    with pytest.raises(ValueError, match="already in an earlier shard"):
        tg.merge_stats(paths)


def test_python_says_how_it_took_the_columns_of_scores():
    scores = np.array([[0.7, 0.2, 0.1], [0.2, 0.7, 0.1], [0.1, 0.1, 0.8]])
    assert "sorted label order" in tg.roc_auc(["a", "b", "c"], scores).notes[0]


def runs():
    """For every sample file: a command, its files and its flags."""
    partners = {"hyp": "ref", "results": "annotations", "pred": "gold"}
    commands = {"classification": "classify", "ranking": "retrieval"}
    for path in sorted(SAMPLES.glob("*/*.*")):
        folder = path.parent.name
        others = [path.with_name(path.name.replace(*pair)) for pair in partners.items()]
        references = [other for other in others if other != path and other.exists()]
        flags = {"references": references} if references else {}
        if "kaldi" in path.name:
            flags["format"] = "kaldi"
        if path.name.endswith(".stats.json"):
            yield "merge", [path], {}
        elif folder == "lm":
            yield "perplexity", [], {"logprobs": path}
        elif path.suffix == ".conll":
            yield "entities", [path], flags
        elif folder in commands:
            yield commands[folder], [path], flags
        else:
            yield "score", [path], flags | {"metrics": "bleu,wer", "per_segment": True}
    systems = [SAMPLES / "compare" / f"{name}.jsonl" for name in ["baseline", "candidate"]]
    yield "compare", systems, {"metrics": "chrf", "group_by": "topic", "gate": "chrf.min=0.99"}
    yield "rouge", systems[:1], {"stem": True, "types": ["1", "L"], "ci": True}
    yield "classify", [SAMPLES / "classification/spam.csv"], {"score_field": "p*"}


@pytest.mark.parametrize(("command", "files", "flags"), list(runs()), ids=lambda it: str(it)[-40:])
def test_score_files_gives_what_the_program_prints(command, files, flags):
    arguments = [command, *files, "--json"]
    for name, value in flags.items():
        flag = "--ref" if name == "references" else "--" + name.replace("_", "-")
        for item in value if isinstance(value, list) else [value]:
            arguments += [flag] if item is True else [flag, item]
    program = [sys.executable, "-m", "textgauge", *arguments]
    done = subprocess.run(program, capture_output=True, text=True, check=False)
    if done.returncode == 2:
        # The remedy is worded for each front end, but the file at fault is the same.
        with pytest.raises(ValueError) as refusal:
            tg.score_files(command, *files, **flags)
        assert str(refusal.value)[:40] in done.stderr
        return
    found = tg.score_files(command, *files, **flags).to_dict()
    printed = json.loads(done.stdout)
    assert found["results"] == printed["results"]
    assert found.get("gate_failures") == printed.get("gate_failures")
    assert len(found["warnings"]) == len(printed["warnings"])


def test_a_report_of_one_system_gives_its_scores_by_name():
    path = SAMPLES / "text" / "plain.csv"
    report = tg.score_files("score", path, metrics=["rouge"], rouge={"stem": True})
    assert report["rouge1"] == report[str(path)]["rouge1"]
    assert report["rouge1"].score == tg.rouge(*tg.read(path), stem=True)["rouge1"].score
    assert tg.score_files("chrf", path, gates={"chrf": {"min": 0.9}}).failures() != []
    for command, flags, words in [
        ("distance", {}, "scoring command"),
        ("wer", {"align": True}, "listing"),
        ("wer", {"hyp_feild": "x"}, "hyp_field"),
    ]:
        with pytest.raises(ValueError, match=words):
            tg.score_files(command, path, **flags)
