"""Retrieval from dictionaries and lists, in batches, and from files."""

import math
import pickle
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pytest

import textgauge as tg

SAMPLES = Path(__file__).parents[3] / "tests/samples/ranking"
QRELS = {
    "q1": {"tides": 2, "moon": 1, "wind": 0},
    "q2": {"rust": 1, "crab": 0},
    "q3": {"yeast": 3, "flour": 1},
}
RUN = {
    "q3": {"oven": 4.4, "flour": 3.9},
    "q1": {"tides": 6.8, "wind": 7.4, "moon": 9.1},
    "q2": {"crab": 5.5, "rust": 5.2, "iron": 1.3},
}


def values(scores: Any) -> dict[str, float]:
    return {name: scores[name].score for name in ["ndcg@10", "map", "mrr", "r_precision"]}


def test_dictionaries_give_what_files_do() -> None:
    files = tg.score_files("retrieval", SAMPLES / "bm25.run", references=[SAMPLES / "qrels.txt"])
    assert values(tg.retrieval(QRELS, RUN)) == values(files)
    assert values(tg.retrieval(run=RUN, qrels=QRELS))["map"] == pytest.approx(19 / 36)


def test_each_query_has_a_score_in_the_order_of_the_judgments() -> None:
    mrr = tg.retrieval(QRELS, RUN, measures="map,mrr", per_segment=True)["mrr"]
    assert np.array_equal(mrr.per_segment, [1, 0.5, 0.5])


@pytest.mark.parametrize(
    ("qrels", "run"),
    [
        ([{"b"}], [["a", "b"]]),
        ([("b",)], (iter(["a", "b"]),)),
        ({7: {2: np.int64(1)}}, {"7": {"1": np.float32(0.9), "2": 0}}),
        (np.array([[2]]), np.array([[1, 2]])),
        ([{np.int64(2)}], [np.array([1, 2])]),
        (MappingProxyType({"q": MappingProxyType({"b": True})}), {"q": ["a", "b"]}),
        ({"q": ["b"]}, {"unjudged": ["b"], "q": {"a": math.inf, "b": -math.inf}}),
    ],
)
def test_any_container_will_do(qrels: Any, run: Any) -> None:
    assert tg.retrieval(qrels, run, measures=["mrr"])["mrr"].score == 0.5


@pytest.mark.parametrize(
    ("qrels", "run", "words"),
    [
        (RUN, QRELS, "swapped"),
        (QRELS, {"q1": {"moon": math.nan}}, 'query "q1": the score of "moon" is NaN'),
        (QRELS, {"q1": {"moon": "high"}}, r"run\['q1'\]\['moon'\] is no number"),
        (QRELS, {"q1": ["moon", "moon"]}, "retrieved twice"),
        (QRELS, {"Q1": ["moon"]}, "none of the query ids"),
        ({1: ["a"], "1": ["b"]}, {1: ["a"]}, "is there twice"),
        ([["a"]], [["a"], ["b"]], "2 rankings for 1 gold row"),
        ([["a"]], [{"a", "b"}], "has no order"),
        (["a"], ["a"], "give a list"),
        ([["a"]], [[0.5]], "of type float"),
        ([[]], [["a"]], "no query has both"),
        ({}, {}, "no segments"),
    ],
)
def test_bad_input_is_refused(qrels: Any, run: Any, words: str) -> None:
    with pytest.raises((ValueError, TypeError), match=words):
        tg.retrieval(qrels, run)


def test_a_missing_query_counts_as_zero_but_under_the_preset() -> None:
    run = {"q1": RUN["q1"]}
    with pytest.warns(tg.ScoreWarning, match="2 of 3 queries have no results"):
        assert tg.retrieval(QRELS, run)["mrr"].score == pytest.approx(1 / 3)
    with pytest.warns(tg.ScoreWarning, match="2 of 3 queries are not in the run"):
        assert tg.retrieval(QRELS, run, preset="trec-eval")["mrr"].score == 1


def test_batches_pickle_and_merge() -> None:
    total = tg.Scorer("retrieval", gain="exponential")
    for query, judged in QRELS.items():
        part = tg.Scorer("retrieval", gain="exponential")
        part.update({query: judged}, {query: RUN[query]})
        total.merge(pickle.loads(pickle.dumps(part)))
    assert values(total.result()) == values(tg.retrieval(QRELS, RUN, gain="exponential"))


def test_the_interval_holds_the_score() -> None:
    retrieved = [["a", "b"], ["b", "a"]] * 30
    mrr = tg.retrieval([["a"]] * 60, retrieved, measures="mrr", ci=True)["mrr"]
    assert mrr.ci is not None
    assert 0.65 < mrr.ci[0] < mrr.score < mrr.ci[1] < 0.85
