"""The functions that come from the registry, their options and their results."""

import copy
import inspect
import json
import pickle
import subprocess
import sys
from collections.abc import Mapping

import numpy as np
import pytest

import textgauge as tg
from textgauge._native import text_metrics

HYPS = ["the ferry leaves at noon", "bring a warm coat today"]
REFS = ["the ferry leaves at noon", "take an umbrella with you"]


def test_scores_are_those_of_sacrebleu():
    assert tg.bleu(HYPS, REFS).score == pytest.approx(0.5, abs=1e-12)
    chrf = tg.chrf(["warm coat", "zzz"], ["warm coat", "long umbrella"])
    assert chrf.score == pytest.approx(0.4078596763216015, abs=1e-12)


def test_to_dict_is_what_the_program_prints(tmp_path):
    hyp, ref = tmp_path / "hyp.txt", tmp_path / "ref.txt"
    hyp.write_text("\n".join(HYPS))
    ref.write_text("\n".join(REFS))
    command = [
        sys.executable,
        "-m",
        "textgauge",
        "score",
        hyp,
        "-r",
        ref,
        "--per-segment",
        "--json",
    ]
    printed = json.loads(subprocess.check_output(command))["results"]
    for result in printed:
        del result["system"]
    assert printed == list(tg.score(HYPS, REFS, per_segment=True).to_dict().values())


@pytest.mark.parametrize("name", [name for name, *_ in text_metrics()])
def test_a_function_documents_each_keyword_and_pickles(name):
    function = getattr(tg, name)
    keywords = list(inspect.signature(function).parameters)
    assert keywords[:3] == ["hyps", "refs", "reference_sets"]
    assert all(f"\n    {keyword}: " in function.__doc__ for keyword in keywords)
    assert pickle.loads(pickle.dumps(function)) is function


def test_options_win_over_the_preset_and_do_not_leak_into_later_calls():
    pair = "Running dogs", "run dog"
    for _ in range(2):
        assert tg.rouge(*pair, preset="rouge-score", stem=True)["rouge1"].score == 1
        assert tg.rouge(*pair, preset="rouge-score")["rouge1"].score == 0


def test_more_option_sets_than_are_remembered():
    for beta in [*range(1, 40), 1]:
        assert f"|beta:{beta}.0|" in tg.chrf("a", "a", beta=beta).signature


def test_option_values_may_come_from_numpy_or_any_iterable():
    assert tg.chrf(HYPS, REFS, word_order=np.int64(2)) == tg.chrf(HYPS, REFS, word_order=2)
    for types in ["rouge1,rougeL", ("rouge1", "rougeL"), np.array(["rouge1", "rougeL"])]:
        assert list(tg.rouge(HYPS, REFS, types=types)) == ["rouge1", "rougeL"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"lowercas": True}, "did you mean lowercase"),
        ({"beta": float("nan")}, "finite number"),
        ({"char_order": -1}, "not negative"),
        ({"char_order": 10**30}, "too large"),
        ({"preset": "sacreblue"}, "did you mean sacrebleu"),
        ({"threads": 0}, "1 or more"),
        ({"rouge": {"stem": True}}, "not scored"),
    ],
)
def test_bad_options_are_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        tg.chrf(HYPS, REFS, **keywords)


def test_an_option_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested"):
        tg.rouge(HYPS, REFS, types=endless)


def test_score_takes_options_by_metric():
    scores = tg.score(HYPS, REFS, metrics=["bleu", "chrf"], chrf={"word_order": 2})
    assert dict(scores) == {"bleu": tg.bleu(HYPS, REFS), "chrf": tg.chrf(HYPS, REFS, word_order=2)}
    with pytest.raises(ValueError, match="whose option"):
        tg.score(HYPS, REFS, metrics=["bleu", "chrf"], lowercase=True)
    with pytest.raises(ValueError, match="did you mean bleu"):
        tg.score(HYPS, REFS, metrics=["blue"])


def test_a_score_describes_itself():
    result = tg.bleu(HYPS, REFS)
    assert float(result) == result.score == result["bleu"].score
    assert f"{result:.1%}" == "50.0%"
    assert repr(result).startswith("<Score bleu=0.5000 ")
    assert (result.metric, result.segments, result.higher_is_better) == ("bleu", 2, True)
    assert result.signature.startswith("bleu|rev:2|nrefs:1|")
    assert result.details["counts"] == [5, 4, 3, 2]
    assert result.per_segment is None


def test_scores_are_a_mapping():
    scores = tg.rouge(HYPS, REFS, types=["rouge1", "rougeL"])
    assert isinstance(scores, Mapping)
    assert repr(scores) == "<Scores rouge1=0.5000, rougeL=0.5000>"
    assert ("rouge1" in scores, 1 in scores, len(scores)) == (True, False, 2)
    assert (scores.get("rouge1"), scores.get("rouge2", 7)) == (scores["rouge1"], 7)
    with pytest.raises(KeyError, match="did you mean rougeL"):
        scores["rougel"]
    with pytest.raises(TypeError, match="several scores"):
        float(scores)
    assert float(tg.rouge(HYPS, REFS, types=["rougeL"])) == 0.5


def test_results_survive_pickling_and_copying():
    scores = tg.score(HYPS, REFS, per_segment=True)
    assert pickle.loads(pickle.dumps(scores)) == scores
    assert copy.deepcopy(scores["chrf"]).to_dict() == scores["chrf"].to_dict()
    assert scores != tg.score(HYPS, REFS)


def test_a_warning_points_at_the_caller():
    with pytest.warns(tg.ScoreWarning, match="blank references") as caught:
        result = tg.score(["a", "b"], ["a", ""])
    assert [warning.filename for warning in caught] == [__file__]
    assert result["bleu"].warnings == [str(caught[0].message)]
