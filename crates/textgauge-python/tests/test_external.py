"""Scores that a judge, a person or another tool gave each segment."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import textgauge as tg

OLD = [4, 3, 2, 3, 3, 1, 2, 3] * 10
NEW = [5, 5, 4, 5, 4, 4, 4, 5] * 10


def test_values_and_a_field_give_the_same_score(tmp_path: Path) -> None:
    path = tmp_path / "judged.csv"
    path.write_text("judge\n" + "".join(f"{value}\n" for value in NEW))
    score = tg.external(np.array(NEW), name="judge", ci=True)
    report = tg.score_files("score", path, external="judge", ci=True)
    assert (score.metric, score.score) == ("judge", 4.5)
    assert (score.ci, score.signature) == (report["judge"].ci, report["judge"].signature)


def test_results_compare_only_under_one_name_and_direction() -> None:
    old, new = (tg.external(values, name="judge", ci=True) for values in (OLD, NEW))
    assert "judge" in str(tg.compare(old, new))
    with pytest.raises(ValueError, match="different signatures"):
        tg.compare(old, tg.external(NEW, name="judge", higher_is_better=False, ci=True))


def test_a_scorer_takes_batches() -> None:
    scorer = tg.Scorer("external", name="passed")
    scorer.update([True, False])
    scorer = pickle.loads(pickle.dumps(scorer))
    scorer.update([True, True])
    assert scorer.result()["passed"].score == 0.75


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([1, None], "index 1.*missing"),
        ([1, float("nan")], "index 1.*missing"),
        ([1, "good"], "index 1.*no number"),
        ([[1, 2], [3, 4]], "2 values"),
        ([], "no segments"),
    ],
)
def test_what_is_no_number_is_refused(values: list[object], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        tg.external(values)
