"""Several samples of a problem, in lists and in files."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import textgauge as tg

PROBLEMS = range(60)
REFS = [str(problem) for problem in PROBLEMS]
TOPICS = ["even", "odd"] * 30


def sample(problem: int, is_right: bool) -> str:
    return f"<think>Is it {problem}?</think>The answer is {problem if is_right else -1}."


# Problem n has n % 5 right samples of 4.
SAMPLES = [[sample(problem, nth < problem % 5) for nth in range(4)] for problem in PROBLEMS]
SHARES = [problem % 5 / 4 for problem in PROBLEMS]


def write(path: Path, records: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def rows() -> list[dict[str, Any]]:
    """A row for each sample, one pass over the problems after another."""
    return [
        {"id": at, "response": SAMPLES[at][nth], "gold": REFS[at], "topic": TOPICS[at]}
        for nth in range(4)
        for at in PROBLEMS
    ]


def test_the_problem_is_the_segment() -> None:
    result = tg.answer(SAMPLES, REFS, k=[4], per_segment=True)
    assert (result["answer"].segments, result["pass@4"].score) == (60, 0.8)
    assert list(result["answer"].per_segment) == SHARES
    assert result["answer"].notes == ["cleaning removed reasoning in 240 hypotheses"]


def test_any_container_holds_samples() -> None:
    chats = [[[{"role": "assistant", "content": text}] for text in texts] for texts in SAMPLES]
    expected = tg.answer(SAMPLES, REFS, k=[2])
    holders: list[Any] = [np.array(SAMPLES), map(tuple, SAMPLES), map(iter, SAMPLES), chats]
    for held in holders:
        assert tg.answer(held, REFS, k=[2]) == expected
    assert tg.answer(["1", ["2", "3"]], ["1", "2"])["answer"].score == 0.75


def test_copies_of_a_sample_do_not_narrow_the_interval() -> None:
    firsts = [texts[0] for texts in SAMPLES]
    once = tg.answer(firsts, REFS, ci=True)["answer"]
    assert tg.answer([[text] * 8 for text in firsts], REFS, ci=True)["answer"].ci == once.ci


def test_systems_may_differ_in_their_number_of_samples() -> None:
    report = tg.compare(SAMPLES, [[text, text] for text in REFS], REFS, "answer", groups=TOPICS)
    result = report["candidate"]["answer"]
    assert result.delta == 0.5
    assert [group["segments"] for group in result.groups] == [30, 30]
    assert result.best[0]["hypothesis"] == "[1 of 2] 0\n[2 of 2] 0"
    assert result.best[0]["baseline"].count("The answer is -1") == 4


def test_lists_and_repeated_ids_give_what_the_function_gives(tmp_path: Path) -> None:
    expected = tg.answer(SAMPLES, REFS, k=[1, 4], ci=True)
    records = [{"id": at, "responses": SAMPLES[at], "gold": REFS[at]} for at in PROBLEMS]
    for path in (write(tmp_path / "lists.jsonl", records), write(tmp_path / "rows.jsonl", rows())):
        assert tuple(tg.read(path, with_samples=True)) == (SAMPLES, [[text] for text in REFS])
        report = tg.score_files("answer", path, k=[1, 4], ci=True)
        assert report.to_flat_dict() == expected.to_flat_dict()
        assert report["answer"].ci == expected["answer"].ci
        with pytest.raises(ValueError, match=r"holds a list|is repeated"):
            tg.score_files("bleu", path, hyp_field="responses" if "lists" in path.name else None)


def test_saved_segments_and_groups_count_problems(tmp_path: Path) -> None:
    shuffled = rows()
    random.Random(1).shuffle(shuffled)
    path, saved = write(tmp_path / "rows.jsonl", shuffled), tmp_path / "segments.jsonl"
    report = tg.score_files("answer", path, group_by="topic", save_segments=saved)
    assert [group["segments"] for group in report["answer"].groups] == [30, 30]
    segments = [json.loads(line) for line in saved.read_text(encoding="utf-8").splitlines()]
    assert {int(it["id"]): it["answer"] for it in segments} == dict(enumerate(SHARES))


def test_shards_and_batches_of_problems_add_up(tmp_path: Path) -> None:
    expected = tg.answer(SAMPLES, REFS, k=[2])
    scorer = tg.Scorer("answer", k=[2])
    for start in (0, 30):
        scorer.update(SAMPLES[start : start + 30], REFS[start : start + 30])
        part = [row for row in rows() if start <= row["id"] < start + 30]
        path = write(tmp_path / f"{start}.jsonl", part)
        tg.score_files("answer", path, k=[2], save_stats=tmp_path / f"{start}.json")
    assert scorer.result() == expected
    merged = tg.merge_stats([tmp_path / "0.json", tmp_path / "30.json"])
    assert merged.to_flat_dict() == expected.to_flat_dict()


def test_a_gate_fails_on_samples_that_were_skipped(tmp_path: Path) -> None:
    def system(name: str, kept: int) -> Path:
        records = [
            {"responses": [text] * kept + [None] * (5 - kept), "gold": text} for text in REFS
        ]
        return write(tmp_path / name, records)

    def failures(candidate: Path) -> list[str]:
        flags = {"metrics": "answer", "missing": "skip", "fail_if_worse": True}
        return tg.score_files("compare", system("old.jsonl", 5), candidate, **flags).failures()

    assert failures(system("whole.jsonl", 5)) == []
    assert "coverage is 20.00" in failures(system("failed.jsonl", 1))[0]


@pytest.mark.parametrize(
    ("hyps", "words"),
    [
        ([["1"], []], r"hyps\[1\] lists no sample"),
        ([["1"], ["2", None]], r"hyps\[1\]\[1\] is None"),
        ([["1"], [["2", "3"]]], r"hyps\[1\]\[0\] is of type list"),
    ],
)
def test_a_faulty_sample_is_named(hyps: Any, words: str) -> None:
    with pytest.raises((TypeError, ValueError), match=words):
        tg.answer(hyps, ["1", "2"])


def test_a_reward_judges_each_completion_alone() -> None:
    chats = [[{"role": "assistant", "content": text}] for text in SAMPLES[2]]
    assert tg.reward("answer", reference="solution")(chats, solution=[2] * 4) == [1, 1, 0, 0]
