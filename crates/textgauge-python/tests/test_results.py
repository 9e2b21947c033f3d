"""Results as numbers, tables and flat dicts."""

import pickle

import numpy as np
import pandas as pd
import pytest

import textgauge as tg

REFS = [f"ferry {n} leaves the north pier" for n in range(60)]
HYPS = [text.replace("north", "south") for text in REFS]


def test_a_score_stands_where_a_number_would() -> None:
    score, perfect = tg.wer(HYPS, REFS), tg.wer(REFS, REFS)
    assert (round(score, 4), round(score)) == (0.1667, 0)
    assert 0.1 < score < 0.2 and np.float64(0.1) <= score and not score > 1
    assert perfect == 0 and score != 0 and score != "0" and min(score, perfect) is perfect
    assert (100 * score, 1 - perfect, score - perfect) == pytest.approx((100 / 6, 1, 1 / 6))
    # Two results are equal only if they were made in the same way.
    assert score == pickle.loads(pickle.dumps(score)) and score != tg.wer(HYPS[:6], REFS[:6])
    with pytest.raises(TypeError):
        assert score > "0.1"  # type: ignore[operator]


def test_several_scores_are_no_number() -> None:
    only = tg.score(HYPS, REFS, "wer")
    assert round(only, 2) == 0.17 and only > 0.1 and np.float64(0.1) < only
    several = tg.rouge(HYPS, REFS)
    assert several != 0.5
    with pytest.raises(TypeError, match="pick one"):
        assert several > 0.3


def test_scores_make_tables() -> None:
    scores = tg.score(HYPS, REFS, ["wer", "chrf"], ci=True)
    values = [scores["wer"].score, scores["chrf"].score]
    frame = scores.to_pandas()
    assert list(frame) == ["metric", "score", "ci_low", "ci_high", "segments", "signature"]
    assert list(frame["score"]) == values
    assert scores["chrf"].to_pandas().loc[0, "ci_low"] == scores["chrf"].ci[0]
    assert scores.to_flat_dict("eval/") == {"eval/wer": values[0], "eval/chrf": values[1]}
    assert pd.DataFrame(scores).to_numpy().tolist() == [["wer", values[0]], ["chrf", values[1]]]
    assert pd.DataFrame([scores, scores]).astype(float)["wer"].tolist() == [values[0]] * 2
    for result in (scores, scores["wer"]):
        assert "<table" in result._repr_html_() and "16.67" in result._repr_html_()


def test_a_report_makes_tables() -> None:
    report = tg.compare(HYPS, {"<new>": REFS}, REFS, metrics="wer")
    frame = report.to_pandas().set_index("system")
    assert frame.loc["<new>", "p_value"] == report["<new>"]["wer"].p_value
    assert np.isnan(frame.loc["baseline", "delta"])
    assert report.to_flat_dict() == {"baseline/wer": 1 / 6, "<new>/wer": 0}
    assert tg.analyse(HYPS, REFS, "wer").to_flat_dict() == {"wer": 1 / 6}
    assert pd.DataFrame(report).to_numpy().tolist()[1] == ["<new>", "wer", 0]
    assert "&lt;new&gt;" in report._repr_html_()
