"""Predictions that are not yet labels or tags: answers, scores, lists of entities and words."""

import pickle
import random
from typing import Any

import numpy as np
import pytest
from seqeval.metrics import f1_score as seqeval_f1
from seqeval.metrics.sequence_labeling import get_entities
from sklearn import metrics
from sklearn.calibration import calibration_curve

import textgauge as tg

pytestmark = pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")
STYLES = [
    "{}",
    "The label is **{}**.",
    '{{"label": "{}"}}',
    "<think>It could be {other}.</think>\n\n{}<|im_end|>",
    "这条推文的类别：{}。",
]


@pytest.mark.parametrize(
    "labels",
    [
        ["anger", "joy", "optimism", "sadness"],
        ["irony", "non_irony"],
        ["not-offensive", "offensive"],
        ["满意", "不满意", "非常不满意"],
        ["C", "C++", "C#"],
        ["❤", "😂", "🇺🇸"],
        [-1, 0, 1, 10],
    ],
)
def test_answers_score_as_the_labels_that_they_name(labels: list[Any]) -> None:
    rng = random.Random(0)
    gold, pred = (rng.choices(labels, k=200) for _ in range(2))
    spellings = [str.upper, str.title, lambda text: text.replace("_", " ")]
    answers = [
        rng.choice(STYLES).format(rng.choice(spellings)(str(label)), other=rng.choice(labels))
        for label in pred
    ]
    found = tg.classify(gold, answers, extract=True, ci=True)["f1"]
    assert found.score == pytest.approx(metrics.f1_score(gold, pred, average="macro"), abs=1e-12)
    assert found.ci == tg.classify(gold, pred, ci=True)["f1"].ci


@pytest.mark.parametrize(
    "answer", ["joyful", "joy or anger", "<think>joy", "", None, float("nan"), "4.5", "-4"]
)
def test_an_unclear_answer_is_wrong(answer: object) -> None:
    scores = tg.classify(["joy", "anger", "4"], [answer, "ＡＮＧＥＲ", 4], extract=True)
    assert scores["precision"].details["per_class"] == [1, 1, 0]


def test_unclear_answers_resample_as_a_class_that_is_not_listed() -> None:
    rng = random.Random(0)
    labels = ["anger", "joy"]
    gold = rng.choices(labels, k=200)
    pred = rng.choices([*labels, "unsure"], k=200)
    found = tg.classify(gold, pred, extract=True, ci=True)
    for name, wanted in tg.classify(gold, pred, labels=labels, ci=True).items():
        assert (found[name].score, *found[name].ci) == pytest.approx((wanted.score, *wanted.ci))


def test_a_chat_is_its_last_reply() -> None:
    asked = {"role": "user", "content": "joy or anger?"}
    chats = [[asked, {"role": "assistant", "content": reply}] for reply in ["Joy.", "Anger."]]
    assert tg.classify(["joy", "anger"], chats, extract=True)["accuracy"].score == 1


def test_batches_of_answers_need_not_have_every_label() -> None:
    scorer = tg.Scorer("classify", extract=True, per_segment=True)
    scorer.update(["hate"], ["Not hate."])
    scorer = pickle.loads(pickle.dumps(scorer))
    scorer.update(["not_hate"], ["not-hate"])
    assert list(scorer.result()["accuracy"].per_segment) == [0, 1]


def test_a_threshold_equals_a_comparison_in_numpy() -> None:
    rng = np.random.default_rng(0)
    gold = rng.integers(0, 2, (300, 3))
    scores = rng.random((300, 3)).round(1).astype(np.float32)
    for ours, theirs, average in [
        ((gold[:, 0], scores[:, 0]), (gold[:, 0], scores[:, 0] >= 0.7), "binary"),
        ((gold[:, 0], scores[:, :2]), (gold[:, 0], scores[:, 1] >= 0.7), "binary"),
        ((gold, scores), (gold, scores >= 0.7), "macro"),
    ]:
        wanted = metrics.f1_score(*theirs, average=average)
        assert tg.classify(*ours, threshold=0.7)["f1"].score == pytest.approx(wanted, abs=1e-12)
    with pytest.raises(ValueError, match=r"index 1.*NaN"):
        tg.classify([0, 1], [0.1, float("nan")], threshold=0.5)
    with pytest.raises(ValueError, match="two labels"):
        tg.classify([0, 1, 2], [0.1, 0.2, 0.3], threshold=0.5)


@pytest.mark.parametrize("classes", [2, 5])
def test_brier_score_and_calibration_equal_scikit_learns(classes: int) -> None:
    rng = np.random.default_rng(0)
    gold = rng.integers(0, classes, 500)
    scores = rng.dirichlet([0.5] * classes, 500)
    weights = rng.random(500)
    wanted = metrics.brier_score_loss(gold, scores, sample_weight=weights)
    assert tg.brier_score(gold, scores, weights=weights).score == pytest.approx(wanted, abs=1e-12)

    outcomes = (gold, scores[:, 1]) if classes == 2 else (scores.argmax(1) == gold, scores.max(1))
    accuracy, confidence = calibration_curve(*outcomes, n_bins=15)
    error = tg.calibration_error(gold, scores, ci=True)
    bins = error.details["bins"]
    assert [row["accuracy"] for row in bins] == pytest.approx(accuracy)
    assert [row["confidence"] for row in bins] == pytest.approx(confidence)
    gaps = np.average(abs(accuracy - confidence), weights=[row["rows"] for row in bins])
    assert error.score == pytest.approx(gaps, abs=1e-12)


def test_every_form_of_span_equals_seqeval() -> None:
    rng = random.Random(0)
    tags = ["O", "O", "B-PER", "I-PER", "B-name"]
    gold, pred = ([rng.choices(tags, k=4) for _ in range(100)] for _ in range(2))

    def by_type(spans: list[Any], entry: Any) -> dict[str, Any]:
        return {kind: [entry(a, b) for k, a, b in spans if k == kind] for kind, _, _ in spans}

    for form in [
        lambda spans: spans,
        lambda spans: {"entities": [(a, b, kind) for kind, a, b in spans]},
        lambda spans: [{"entity_group": k, "start": np.int64(a), "end": b} for k, a, b in spans],
        lambda spans: [{"labels": [k], "start": a, "end": b, "text": "x"} for k, a, b in spans],
        lambda spans: by_type(spans, lambda a, b: f"it's {a} to {b}"),
        lambda spans: repr(by_type(spans, lambda a, b: f"it's {a} to {b}")),
        lambda spans: {k: {"x": at} for k, at in by_type(spans, lambda a, b: [a, b]).items()},
        lambda spans: [{"entity": f"{a} to {b}", "type": k} for k, a, b in spans],
    ]:
        sides = ([form(get_entities(row)) for row in side] for side in (gold, pred))
        found = tg.entities(*sides, ci=True)["f1"]
        assert found.score == pytest.approx(seqeval_f1(gold, pred), abs=1e-12)
        assert found.ci == tg.entities(gold, pred, ci=True)["f1"].ci


def test_strings_count_as_often_as_they_are_listed_unless_unique() -> None:
    gold, pred = [{"PER": ["Mara", "Mara"]}], [{"PER": "Mara"}]
    assert tg.entities(gold, pred)["recall"].score == 0.5
    assert tg.entities(gold, pred, unique=True)["recall"].score == 1


def test_a_faulty_list_is_an_error_only_on_the_gold_side() -> None:
    good, cut = [{"PER": ["Mara"]}], ['{"PER": ["Ma']
    assert tg.entities(good, cut)["f1"].details["unreadable"] == 1
    with pytest.raises(ValueError, match=r"index 0: gold.*no JSON"):
        tg.entities(cut, good)
    with pytest.raises(ValueError, match="give each span its text"):
        tg.entities([[(0, 4, "PER")]], good)
