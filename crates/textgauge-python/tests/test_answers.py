"""`answer`, and what it takes from each text."""

import pytest

import textgauge as tg


def test_verdicts_are_those_behind_the_score() -> None:
    hyps = ["<think>Is it 3?</think>So it is 4.", "答案是B或C。", r"\boxed{x^2-1}", "It is 7."]
    refs = ["4", "B", "(x+1)(x-1)", "8"]
    found = tg.answer_verdicts(hyps, refs)
    assert [it["verdict"] for it in found] == ["right", "hedged", "right", "wrong"]
    assert [it["kind"] for it in found] == ["number", "choice", "math", "number"]
    assert [it["extracted"] for it in found] == ["4", "BC", "x^2-1", "7"]
    assert tg.answer(hyps, refs).score == 0.5


def test_verdicts_take_samples_and_options() -> None:
    found = tg.answer_verdicts([["a=1 b=2", "b=1"], ["a=3"]], ["1", "3"], pattern=r"a=(\d)")
    assert [it["extracted"] for it in found] == ["1", None, "3"]


def test_a_k_above_the_samples_names_the_keyword() -> None:
    with pytest.raises(ValueError, match=r"2 samples.*lower k"):
        tg.answer([["1", "2"]], ["1"], k=[3])
