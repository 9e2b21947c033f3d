"""Input as people hold it, and the mistakes that they make."""

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pytest

import textgauge as tg

HYPS = ["the ferry leaves at noon", "bring a warm coat today", "die Straße ist 很长"]
REF_A = ["the ferry departs at noon", "take a warm coat with you", "die Straße war 很长"]
REF_B = ["at noon the ferry leaves", "today bring your warm coat", "eine lange Straße"]

HOLDERS = {
    "tuple": tuple,
    "generator": lambda items: (item for item in items),
    "array": np.array,
    "object array": lambda items: np.array(items, dtype=object),
    "pandas": lambda items: pd.Series(items, index=[2, 0, 1]),
    "polars": pl.Series,
    "dataset": lambda items: datasets.Dataset.from_dict({"text": items})["text"],
    "arrow": lambda items: datasets.Dataset.from_dict({"text": items}).data["text"],
    "dict values": lambda items: dict(enumerate(items)).values(),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_any_holder_gives_the_same_result(hold):
    nested = [list(pair) for pair in zip(REF_A, REF_B, strict=True)]
    assert tg.chrf(hold(HYPS), REF_A) == tg.chrf(HYPS, hold(REF_A)) == tg.chrf(HYPS, REF_A)
    both = tg.chrf(HYPS, nested)
    assert tg.chrf(HYPS, hold(nested)) == both
    assert tg.chrf(HYPS, reference_sets=[hold(REF_A), hold(REF_B)]) == both


def test_a_bare_string_is_one_segment():
    assert tg.chrf(HYPS[0], REF_A[0]) == tg.chrf(HYPS[:1], REF_A[:1])
    two = [REF_A[0], REF_B[0]]
    assert tg.chrf(HYPS[0], two) == tg.chrf(HYPS[0], [two]) == tg.chrf(HYPS[:1], [two])


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA])
def test_a_missing_value_is_no_reference_and_no_hypothesis(missing):
    sparse = tg.chrf(HYPS, reference_sets=[REF_A, [missing] * 3])
    assert sparse == tg.chrf(HYPS, [[missing, ref] for ref in REF_A]) == tg.chrf(HYPS, REF_A)
    with pytest.raises(ValueError, match=r'hyps\[1\] is .* use ""'):
        tg.chrf(["a", missing], ["a", "b"])
    with pytest.raises(ValueError, match="index 1: there is no reference"):
        tg.chrf(["a", "b"], ["a", missing])


@pytest.mark.parametrize(
    ("hyps", "refs", "message"),
    [
        ([hyp.split() for hyp in HYPS], REF_A, r"hyps\[0\] .* join"),
        (HYPS, [[ref.split()] for ref in REF_A], r"refs\[0\]\[0\] .* join"),
        (np.array([[1, 2]]), ["a"], r"hyps\[0\] .* decode token ids"),
        (["a", "b"], ["a", 7], r"refs\[1\] is of type int, not a string"),
        ([b"a"], ["a"], r"hyps\[0\] .* decode it"),
        (["a"], [b"a"], r"refs\[0\] .* decode it"),
        ([{"generated_text": "a"}], ["a"], r"hyps\[0\] .* pick the field"),
        ({"a", "b"}, ["a", "b"], "no order"),
        ({"id": "a"}, ["a"], "its values"),
        (pd.DataFrame({"text": ["a"]}), ["a"], "one of its columns"),
        (["a"], datasets.Dataset.from_dict({"text": ["a"]}), "one of its columns"),
        (["a"], None, "give refs or reference_sets"),
    ],
)
def test_wrong_types_are_refused(hyps, refs, message):
    with pytest.raises(TypeError, match=message):
        tg.bleu(hyps, refs)


@pytest.mark.parametrize(
    ("hyps", "keywords", "message"),
    [
        ([], {"refs": []}, "no segments"),
        (HYPS, {"refs": REF_A[:2]}, "index 2 has no partner"),
        (HYPS, {"refs": REF_A[0]}, "length 3 but the references have length 1"),
        (HYPS, {"refs": [REF_A]}, "transposed.*reference_sets"),
        (HYPS, {"refs": [REF_A, REF_B]}, "transposed.*reference_sets"),
        (HYPS[:2], {"refs": [REF_A[:2], REF_B[:2]]}, "transposed.*reference_sets"),
        (HYPS, {"reference_sets": zip(REF_A, REF_B, strict=True)}, "transposed"),
        (HYPS, {"reference_sets": [REF_A, REF_B[:2]]}, r"reference_sets\[1\] has 2"),
        (HYPS[0], {"reference_sets": [REF_A]}, "length 1 but the references have length 3"),
        (HYPS, {"refs": [ref.split() for ref in REF_A]}, r"refs\[0\] .* tokens"),
        (HYPS[0], {"refs": REF_A[0].split()}, r"refs\[0\] .* tokens"),
        ("渡轮中午出发", {"refs": ["渡轮", "中午", "离开"]}, r"refs\[0\] .* tokens"),
    ],
)
def test_wrong_shapes_are_refused(hyps, keywords, message):
    with pytest.raises(ValueError, match=message):
        tg.bleu(hyps, **keywords)


def test_shapes_that_only_resemble_a_mistake_are_scored():
    square = list(zip(REF_A[:2], REF_B[:2], strict=True))
    assert tg.chrf(HYPS[:2], square) == tg.chrf(HYPS[:2], reference_sets=[REF_A[:2], REF_B[:2]])
    assert tg.chrf(HYPS[1::-1], square).score < 0.3
    assert tg.chrf(REF_A[:2], [REF_A[:2]] * 2).score == 1
    assert tg.chrf("USA", ["US", "USA", "America"]).score == 1
    assert tg.chrf("北京市", ["北京", "北京市", "首都"]).score == 1


def test_a_likely_mistake_does_not_stop_a_reward():
    with pytest.warns(tg.ScoreWarning, match="tokens"):
        assert tg.chrf("yes yeah", ["yes", "yeah", "yep"], per_segment=True).score > 0


def test_a_printed_list_of_references_is_doubted_unless_answers_are_lists():
    with pytest.warns(tg.ScoreWarning, match="turned into strings"):
        tg.chrf(["a b"], ["['a b', 'c']"])
    assert tg.chrf(["['a b', 'c']"], ["['a b', 'c']"]).score == 1


def test_an_error_inside_a_generator_comes_through():
    with pytest.raises(ZeroDivisionError):
        tg.bleu((str(1 / n) for n in [1, 0]), ["a", "b"])


def test_a_lone_surrogate_is_one_replacement_character():
    with pytest.warns(tg.ScoreWarning, match="surrogates"):
        assert tg.chrf("caf\udce9 noir", "caf\ufffd noir").score == 1
