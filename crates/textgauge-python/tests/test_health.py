"""The metric health, its warnings, and the gates that go by it."""

import json
import math
import warnings
from pathlib import Path

import pytest

import textgauge as tg

REFS = [f"ferry {at} left the north pier at noon" for at in range(100)]
HALF = [" ".join(text.split()[:4]) for text in REFS]
# Better than HALF on the whole, but a fifth is empty.
GAPS = [""] * 20 + REFS[20:]


def test_health_needs_no_references() -> None:
    with pytest.warns(tg.UndefinedScoreWarning, match="need references"):
        scores = tg.health(["", "好的，" * 9, "<think>hm", "fine"])
    assert [scores[name].score for name in ["empty", "looping", "unclosed"]] == [0.25] * 3
    assert math.isnan(scores["length_ratio"].score)


def test_score_and_compare_warn_but_a_metrics_own_function_does_not() -> None:
    with pytest.warns(tg.HealthWarning, match="^20 of 100 outputs are empty"):
        tg.score(GAPS, REFS)
    with pytest.warns(tg.HealthWarning, match="^candidate: 20 of 100"):
        tg.compare(HALF, GAPS, REFS, "wer")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        tg.wer(GAPS, REFS, per_segment=True)


@pytest.mark.filterwarnings("ignore::textgauge.HealthWarning")
def test_a_gate_sees_health_in_texts_results_and_files(tmp_path: Path) -> None:
    for name, hyps in [("old", HALF), ("new", GAPS)]:
        rows = [json.dumps({"hyp": hyp, "ref": ref}) for hyp, ref in zip(hyps, REFS, strict=True)]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
    files = [tmp_path / "old.jsonl", tmp_path / "new.jsonl"]
    for report in [
        tg.compare(HALF, GAPS, REFS, "wer"),
        tg.compare(tg.wer(HALF, REFS, ci=True), tg.wer(GAPS, REFS, ci=True)),
        tg.score_files("compare", *files, metrics="wer"),
    ]:
        [failure] = report.failures(fail_if_worse=True)
        assert "empty is 20.00" in failure
        assert report.failures(empty={"max": "20%"}) == []
    assert tg.score_files("wer", files[1], gates={"wer": {"max": "19.5%"}}).failures() != []


def test_a_gate_takes_the_resamples_that_many_groups_need() -> None:
    hyps = ["no"] * 12 + REFS[12:]
    report = tg.compare(HALF, hyps, REFS, "wer", groups=[at // 12 for at in range(100)])
    [failure] = report.failures(fail_if_worse=True)
    assert 'in group "0"' in failure


def test_a_gate_names_the_worse_groups_that_it_cannot_judge() -> None:
    report = tg.compare(HALF, ["no"] * 3 + REFS[3:], REFS, "wer", groups=["a"] * 3 + ["b"] * 97)
    with pytest.warns(tg.SmallSampleWarning, match='ever to fail the gate: "a"$'):
        assert report.failures(fail_if_worse=True) == []


def test_each_sample_is_an_output() -> None:
    assert tg.health([["", "yes", "yes"], ["no"]], ["yes", "no"])["empty"].score == 0.25
