"""Labels, class scores and entities: every container, bad input, batches, and the real tools."""

import pickle
import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from seqeval import metrics as seqeval
from seqeval import scheme as schemes
from sklearn import metrics as sklearn

import textgauge as tg

GOLD, PRED = [1, 1, 1, 0], [1, 0, 0, 0]
quiet = pytest.mark.filterwarnings("ignore")


def close(expected):
    return pytest.approx(expected, abs=1e-12, nan_ok=True)


def words(labels):
    return ["spam" if label else "ham" for label in labels]


@pytest.mark.parametrize(
    "make",
    [
        list,
        tuple,
        iter,
        lambda rows: list(np.array(rows)),
        lambda rows: np.array(rows)[:, None],
        lambda rows: np.repeat(rows, 2)[::2],
        lambda rows: pd.Series(rows, index=[3, 2, 1, 0]),
        lambda rows: pd.Series(rows, dtype="Int64"),
        lambda rows: pd.Series(rows).astype("boolean"),
        lambda rows: pd.DataFrame({"label": rows}),
        lambda rows: pd.Categorical(rows, categories=[7, 1, 0]),
        *[
            lambda rows, t=t: np.array(rows, t)
            for t in ["?", "i1", "i2", "i4", ">i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "O"]
        ],
    ],
)
def test_any_container_of_numbers(make):
    assert tg.classify(make(GOLD), make(PRED))["f1"].score == 0.5
    assert tg.classify(GOLD, make(PRED))["f1"].score == 0.5
    assert tg.roc_auc(make(GOLD), make(PRED)).score == close(2 / 3)
    assert tg.classify(GOLD, PRED, weights=make([1, 1, 0, 1]))["recall"].score == 0.5


@pytest.mark.parametrize(
    "make",
    [
        list,
        np.array,
        pd.Series,
        pd.Categorical,
        lambda rows: np.array(rows, "O"),
        lambda rows: np.array(rows, ">U9"),
    ],
)
def test_any_container_of_strings(make):
    f1 = tg.classify(make(words(GOLD)), make(words(PRED)))["f1"]
    assert (f1.details["labels"], f1.details["per_class"]) == (["ham", "spam"], [0.5, 0.5])


@pytest.mark.parametrize(
    "make",
    [
        list,
        np.array,
        np.asfortranarray,
        pd.DataFrame,
        lambda rows: [set(np.flatnonzero(r)) for r in rows],
    ],
)
def test_any_container_of_sets(make):
    gold, pred = [[1, 0, 1], [0, 1, 0], [0, 0, 0]], [[0, 0, 1], [1, 1, 0], [0, 0, 0]]
    assert tg.classify(make(gold), make(pred))["f1"].details["per_class"] == [0, 1, 1]


def test_an_array_is_not_copied():
    labels = np.arange(1_000_000, dtype=np.int32) % 2
    tracemalloc.start()
    tg.classify(labels, pd.Series(labels, copy=False))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tg.classify([0, 1], [0, 0.7]), "index 1: prediction: 0.7 is a score"),
        (lambda: tg.classify([0, 1], np.array([0, 0.7])), "index 1: prediction: 0.7 is a score"),
        (
            lambda: tg.classify([0, 1], np.array([[1, 0], [0.3, 0.7]])),
            "index 1: column 0 holds 0.3",
        ),
        (lambda: tg.classify(["a", None], ["a", "a"]), "index 1: gold: the label is missing"),
        (
            lambda: tg.classify(pd.Series(["a", None]), ["a", "a"]),
            "index 1: gold: the label is missing",
        ),
        (lambda: tg.classify(pd.Series([1, None]), [1, 1]), "index 1: gold: the label is missing"),
        (
            lambda: tg.classify(np.ma.array([1, 0], mask=[0, 1]), [1, 1]),
            "index 1: gold: the label is missing",
        ),
        (lambda: tg.classify([0, 1, 1], [0, 1]), "index 2: it has no prediction"),
        (lambda: tg.classify([0, 1], ["0", "1"]), "share no label"),
        (lambda: tg.classify([], []), "no segments"),
        (lambda: tg.confusion_matrix([], []), "no segments"),
        (lambda: tg.classify([1], [1], averge="macro"), "average"),
        (lambda: tg.classify(np.zeros((2, 2, 2)), [1, 1]), "3 dimensions"),
        (lambda: tg.roc_auc([0, 1], [0.5, None]), "index 1: the score is NaN"),
        (
            lambda: tg.roc_auc([0, 1], pd.Series([0.5, None], dtype="Float64")),
            "index 1: the score is NaN",
        ),
        (lambda: tg.roc_auc([0, 1], [0.5, "high"]), "index 1: scores: 'high' is no number"),
        (lambda: tg.roc_auc([0, 1], [[0.5, 0.5], [1.0]]), "index 1: scores: it has another length"),
        (lambda: tg.entities([["O"], ["O"]], [["O"], ["O", "O"]]), "index 1: it has 1 gold tags"),
        (lambda: tg.entities([[0, 1]], [[0, 1]]), "0 is no entity tag"),
    ],
)
def test_bad_values_name_their_row(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "gold", ["ab", {"a", "b"}, {"a": 1, "b": 2}, [b"a", b"b"], ["a", ["b"]], [["a"], "b"]]
)
def test_other_types_are_refused(gold):
    with pytest.raises(TypeError):
        tg.classify(gold, ["a", "b"])


def test_a_difference_in_case_needs_a_choice():
    gold, pred = ["pos", "pos", "neg"], ["Pos", "pos", "neg"]
    with pytest.raises(ValueError, match="only in case"):
        tg.classify(gold, pred)
    assert tg.classify(gold, pred, case="ignore")["accuracy"].score == 1
    assert tg.confusion_matrix(gold, pred).shape == (3, 3)
    with pytest.warns(tg.ScoreWarning) as caught:
        assert tg.classify(gold, pred, case="keep")["accuracy"].score == 2 / 3
    assert "only in case" in str(caught[0].message)


def test_a_table_names_its_columns():
    table = pd.DataFrame({"spam": [0.9, 0.2], "ham": [0.1, 0.8]})
    assert tg.log_loss(["spam", "ham"], table).score == close(-np.log(0.72) / 2)


def test_a_flat_list_of_tags_is_one_sentence():
    assert tg.entities(["B-X", "I-X", "B-X"], ["B-X", "O", "B-X"])["f1"].score == 0.5
    with pytest.raises(TypeError, match="a sentence is of type str"):
        tg.entities(["B-X I-X"], ["B-X O"])


@pytest.mark.parametrize(
    ("metric", "gold", "pred"),
    [
        ("classify", [0, 1, 2, 2, 1], [0, 1, 1, 2, 0]),
        ("classify", [{"a"}, {"a"}, {"b", "c"}], [{"a"}, set(), {"b", "c"}]),
        ("class_scores", [0, 0, 1, 1, 0], [0.1, 0.6, 0.6, 0.9, 0.3]),
        ("entities", [["B-X"], ["O"], ["B-Y", "I-Y"]], [["B-X"], ["B-X"], ["B-Y", "I-Y"]]),
    ],
)
def test_batches_and_shards_equal_one_call(metric, gold, pred):
    first, second = tg.ClassificationScorer(metric), tg.ClassificationScorer(metric)
    first.update(gold[:1], pred[:1])
    first.update(gold[1:2], pred[1:2])
    second.update(gold[2:], pred[2:])
    first = pickle.loads(pickle.dumps(first))
    first.merge(pickle.loads(pickle.dumps(second)))
    whole = getattr(tg, metric)(gold, pred)
    merged = first.result()
    assert [merged[name].to_dict() for name in merged] == [whole[name].to_dict() for name in whole]


def test_a_scorer_checks_its_options_on_all_rows():
    scorer, other = tg.ClassificationScorer(positive="c"), tg.ClassificationScorer()
    scorer.update(["a", "b"], ["a", "b"])
    with pytest.raises(ValueError, match="not among the labels"):
        scorer.result()
    scorer.update(["c", "c"], ["c", "a"])
    assert scorer.result()["recall"].score == 0.5
    with pytest.raises(ValueError, match="cannot be merged"):
        other.merge(scorer)


@quiet
@pytest.mark.parametrize("seed", range(25))
def test_labels_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    rows, sets = rng.integers(1, 25), seed % 5 == 0
    gold, pred = rng.random((2, rows, 6)) < 0.3 if sets else rng.integers(-1, 5, (2, rows))
    weights = rng.integers(0, 4, rows) * rng.random() + (np.arange(rows) == 0) if seed % 2 else None
    labels = [5, 2, int(np.ravel(gold)[0]) % 2 if sets else int(gold[0])] if seed % 3 == 0 else None
    labels = labels and list(dict.fromkeys(labels))
    for average in ["macro", "micro", "weighted"] + ["samples"] * sets:
        options = {
            "average": average,
            "labels": labels,
            "beta": 0.5,
            "zero_division": [0, 1, np.nan][seed % 4 % 3],
        }
        ours = tg.classify(
            gold, pred, weights=weights, preset="sklearn", kappa_weights="linear", **options
        )
        theirs = sklearn.precision_recall_fscore_support(
            gold, pred, sample_weight=weights, **options
        )
        assert [ours[name].score for name in ("precision", "recall", "fbeta")] == close(theirs[:3])
    weighted = {"sample_weight": weights}
    assert ours["accuracy"].score == close(sklearn.accuracy_score(gold, pred, **weighted))
    if not sets:
        assert ours["mcc"].score == close(sklearn.matthews_corrcoef(gold, pred, **weighted))
        assert ours["balanced_accuracy"].score == close(
            sklearn.balanced_accuracy_score(gold, pred, **weighted)
        )
        assert ours["kappa"].score == close(
            sklearn.cohen_kappa_score(gold, pred, labels=labels, weights="linear", **weighted)
        )
        matrix = sklearn.confusion_matrix(gold, pred, labels=labels, **weighted)
        assert tg.confusion_matrix(gold, pred, labels=labels, weights=weights) == close(matrix)


@quiet
@pytest.mark.parametrize("seed", range(10))
def test_scores_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    gold = np.concatenate([np.arange(4), rng.integers(0, 4, 200)])
    scores = rng.integers(0, 4, (len(gold), 4)) + np.eye(4)[rng.integers(0, 4, len(gold))]
    scores /= scores.sum(axis=1, keepdims=True)
    weights = rng.random(len(gold)) if seed % 2 else None
    weighted = {"sample_weight": weights}
    for average in ["macro", "micro", "weighted"]:
        ours = tg.class_scores(gold, scores, weights=weights, preset="sklearn", average=average)
        assert ours["roc_auc"].score == close(
            sklearn.roc_auc_score(gold, scores, average=average, multi_class="ovr", **weighted)
        )
        assert ours["average_precision"].score == close(
            sklearn.average_precision_score(gold, scores, average=average, **weighted)
        )
    assert ours["log_loss"].score == close(sklearn.log_loss(gold, scores, **weighted))
    assert ours["top_k_accuracy"].score == close(
        sklearn.top_k_accuracy_score(gold, scores, **weighted)
    )
    pairs = {"multi_class": "ovo", "average": "weighted"}
    assert tg.roc_auc(gold, scores, **pairs).score == close(
        sklearn.roc_auc_score(gold, scores, **pairs)
    )

    gold, scores = words(gold % 2), scores[:, 0].astype("f4")
    ours = tg.roc_auc(gold, scores, weights=weights, preset="sklearn", max_fpr=0.3)
    assert ours.score == close(sklearn.roc_auc_score(gold, scores, max_fpr=0.3, **weighted))
    assert tg.log_loss(gold, scores, preset="sklearn").score == pytest.approx(
        sklearn.log_loss(gold, scores), rel=1e-6
    )
    (curve,) = tg.curves(gold, scores, weights=weights, positive="spam")
    points = sklearn.roc_curve(gold, scores, pos_label="spam", drop_intermediate=False, **weighted)
    assert np.array([curve.false_positive_rate, curve.recall, curve.thresholds]) == close(
        np.array(points)[:, 1:]
    )


@quiet
@pytest.mark.parametrize(
    ("scheme", "letters"),
    [
        ("lenient", "BIES"),
        ("IOB1", "BI"),
        ("IOB2", "BI"),
        ("IOE2", "IE"),
        ("IOBES", "BIES"),
        ("BILOU", "BILU"),
    ],
)
def test_entities_equal_seqeval_on_ill_formed_tags(scheme, letters):
    rng = random.Random(scheme)
    tags = ["O", *(f"{letter}-{kind}" for letter in letters for kind in ("X", "Y-z"))]
    gold = [rng.choices(tags, k=rng.randrange(1, 9)) for _ in range(300)]
    pred = [[tag if rng.random() < 0.8 else rng.choice(tags) for tag in row] for row in gold]
    mode = {} if scheme == "lenient" else {"mode": "strict", "scheme": getattr(schemes, scheme)}
    theirs = seqeval.classification_report(gold, pred, output_dict=True, **mode)
    ours = tg.entities(gold, pred, scheme=scheme)
    for name, key in [("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")]:
        assert ours[name].details["per_class"] == close(
            [theirs[kind][key] for kind in ("X", "Y-z")]
        )
        assert ours[name].score == close(theirs["micro avg"][key])


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_batches_and_sentences_are_not_taken_for_sets(kind):
    for gold, pred in ([[0, 1, 1], [1, 0]], [[1, 0, 0], [0, 1]]), (["OBO", "BO"], ["BOO", "OB"]):
        gold, pred = ([kind(list(row)) for row in side] for side in (gold, pred))
        with pytest.raises(ValueError, match=r"gold\[0\] repeats a label"):
            tg.classify(gold, pred)
        assert tg.classify(gold, pred, multilabel=True)["accuracy"].score == 1


def test_scikit_learns_keywords_point_to_ours():
    with pytest.raises(ValueError, match="called weights"):
        tg.roc_auc([0, 1], [0.1, 0.9], sample_weight=[1, 2])
    with pytest.raises(ValueError, match="per_class"):
        tg.classify([0, 1], [0, 1], average=None)


def test_a_curve_can_be_pickled():
    (curve,) = pickle.loads(pickle.dumps(tg.curves([0, 1, 0, 1], [0.5, 0.5, 0.2, 0.9])))
    assert curve.recall.tolist() == [0.5, 1.0, 1.0]


def test_a_list_of_numpy_integers_equals_the_array():
    gold, pred = np.array([3, 900, 3, 7]), np.array([3, 900, 7, 7], dtype=np.uint16)
    assert tg.classify(list(gold), list(pred)) == tg.classify(gold, pred)
    with pytest.raises(ValueError, match="too large"):
        tg.classify([np.uint64(1), np.uint64(2**63)], [1, 1])
