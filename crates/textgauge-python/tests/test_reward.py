"""`tg.reward`, called as the GRPOTrainer of TRL 1.21 calls a reward function."""

import copy
import inspect
import pickle
import warnings
from typing import Any

import pytest

import textgauge as tg

TRUTH = "the ferry leaves at noon"
COMPLETIONS = [TRUTH, "the ferry leaves at one", "", "\x00\ufffd"]


def as_trainer(reward: tg.Reward, row: dict[str, object], completions: list[Any]) -> Any:
    """The trainer passes only keywords, and repeats each column for all completions of a row."""
    count = len(completions)
    rewards = reward(
        prompts=["when?"] * count,
        completions=completions,
        completion_ids=[[1, 2]] * count,
        trainer_state=object(),
        log_extra=print,
        log_metric=print,
        **{name: [value] * count for name, value in row.items()},
    )
    assert type(rewards) is list and len(rewards) == count
    assert all(it is None or type(it) is float for it in rewards)
    return rewards


def test_strings_and_chats_get_their_segment_scores() -> None:
    expected = tg.chrf(COMPLETIONS, [TRUTH] * 4, word_order=2, per_segment=True).per_segment
    reward = tg.reward("chrf", reference="solution", word_order=2)
    row = {"solution": TRUTH, "level": 3, "self": None}
    chats = [[{"role": "assistant", "content": text}] for text in COMPLETIONS]
    assert as_trainer(reward, row, COMPLETIONS) == as_trainer(reward, row, chats) == list(expected)


def test_the_trainer_can_name_it_and_send_it_to_a_worker() -> None:
    reward = tg.reward("rouge", "gold", score="rougeL", stem=True)
    assert not inspect.iscoroutinefunction(reward.__call__)
    for same in (pickle.loads(pickle.dumps(reward)), copy.deepcopy(reward)):
        assert same.__name__ == "rougeL"
        assert as_trainer(same, {"gold": "cats sleeping"}, ["cat sleeps"]) == [1.0]
    assert tg.reward("rouge").__name__ == "rouge1"
    assert tg.reward("bleu", name="fluency").__name__ == "fluency"


def test_an_error_rate_is_negated() -> None:
    reward = tg.reward("wer")
    assert reward.__name__ == "neg_wer"
    assert as_trainer(reward, {"reference": TRUTH}, COMPLETIONS[:3]) == [0.0, -0.2, -1.0]


def test_rows_without_a_reference_get_none() -> None:
    reward = tg.reward("exact_match", "gold")
    gold = [None, 18, float("nan"), [], ["a", None, 18.0], [None], "7"]
    assert reward(["18"] * 7, gold=gold) == [None, 1.0, None, None, 1.0, None, 0.0]
    assert as_trainer(reward, {"gold": None}, ["a", "b"]) == [None, None]


def test_a_source_is_a_column_too() -> None:
    row: dict[str, object] = {"hard": "the vessel departs at noon", "reference": TRUTH}
    expected = tg.sari(TRUTH, TRUTH, sources="the vessel departs at noon").score
    assert as_trainer(tg.reward("sari", source="hard"), row, [TRUTH]) == [pytest.approx(expected)]


def test_references_are_optional_where_the_metric_can_do_without() -> None:
    completions = ["<think>hm", "the ferry leaves"]
    assert as_trainer(tg.reward("health", score="unclosed"), {}, completions) == [-1.0, 0.0]
    reward = tg.reward("health", "gold", score="wrong_script")
    row: dict[str, object] = {"gold": "渡轮已经离开港口了，请等下一班"}
    assert as_trainer(reward, row, ["the ferry has left, so please wait for the next"]) == [-1.0]


def test_only_the_first_batch_warns() -> None:
    reward = tg.reward("wer", preset="jiwer")
    with pytest.warns(tg.TokenizationWarning):
        reward(["渡轮已经离港了"], reference=["渡轮已经离开港口"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        reward(["渡轮已经离港了"], reference=["渡轮已经离开港口"])


@pytest.mark.parametrize(
    ("metric", "keywords", "words"),
    [
        ("blue", {}, "bleu"),
        ("bleu", {"max_ordre": 2}, "max_order"),
        ("rouge", {"score": "rouge9"}, "rouge9"),
        ("distinct", {}, "a set of texts"),
        ("health", {"score": "length_ratio"}, "best at 1"),
        ("cider", {}, "table="),
        ("bleu", {"source": "text"}, "takes no sources"),
        ("bleu", {"reference": [TRUTH]}, "the name of a column"),
    ],
)
def test_mistakes_show_before_training(metric: str, keywords: dict[str, Any], words: str) -> None:
    with pytest.raises((TypeError, ValueError), match=words):
        tg.reward(metric, **keywords)


def test_a_missing_column_is_named() -> None:
    with pytest.raises(ValueError, match=r"no column 'solution', only .*'answer'"):
        as_trainer(tg.reward("chrf", "solution"), {"answer": TRUTH}, COMPLETIONS)
