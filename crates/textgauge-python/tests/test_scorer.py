"""Scorer, rewards and pairwise matrices, for every text metric that suits them."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import textgauge as tg
from textgauge._native import text_metrics

WORDS = ["the", "a", "ferry", "boat", "leaves", "at", "noon", "Straße", "渡轮", "中午", ",", "."]
RANDOM = random.Random(1)
HYPS, REFS = (
    [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(1, 12))) for _ in range(12)] for _ in range(2)
)
GARBAGE = ["", " \n", "\0", "\ud800", "\u0301", "<|eot|>" * 50, "no " * 3000, "{ a / (", "🙂" * 99]


def has_scorer(name):
    try:
        return tg.Scorer(name).segments == 0
    except (ValueError, OSError):
        return False


# BERTScore needs a model, and test_sources.py has the metrics that need a source.
NAMES = [name for name, parameters, _ in text_metrics() if "sources=" not in parameters]
ADDITIVE = [name for name in NAMES if name != "bertscore" and has_scorer(name)]
each_metric = pytest.mark.parametrize("name", ADDITIVE)
pytestmark = pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")


def test_garbage_gets_a_finite_reward_against_any_source():
    refs = [REFS[0]] * len(GARBAGE)
    rewards = tg.sari(GARBAGE, refs, sources=GARBAGE[::-1], per_segment=True).per_segment
    assert np.isfinite(rewards).all()


def test_the_common_metrics_are_covered():
    assert {"bleu", "chrf", "rouge"} <= set(ADDITIVE)


@each_metric
def test_batches_merges_and_pickles_add_up_to_one_call(name):
    first, second = tg.Scorer(name, per_segment=True), tg.Scorer(name, per_segment=True)
    first.update(HYPS[0], REFS[0])
    first.update([], [])
    first.update(HYPS[1:5], reference_sets=[REFS[1:5]])
    second.update(HYPS[5:], REFS[5:])
    first = pickle.loads(pickle.dumps(first))
    first.merge(pickle.loads(pickle.dumps(second)))
    assert first.result() == getattr(tg, name)(HYPS, REFS, per_segment=True)


def test_several_metrics_and_reset():
    scorer = tg.Scorer(["bleu", "rouge"], rouge={"stem": True})
    scorer.update(REFS, REFS)
    early = scorer.result()
    scorer.reset()
    with pytest.raises(ValueError, match="no segments"):
        scorer.result()
    scorer.update(HYPS, REFS)
    assert scorer.result() == tg.score(HYPS, REFS, ["bleu", "rouge"], rouge={"stem": True})
    assert early["rouge1"].score == 1


@pytest.mark.parametrize(
    ("metrics", "keywords", "message"),
    [
        ("chrf", {}, "different signatures"),
        (["bleu", "chrf"], {"chrf": {"beta": 1}}, "different signatures"),
        (["bleu", "chrf"], {}, "per_segment"),
    ],
)
def test_a_refused_merge_or_batch_changes_nothing(metrics, keywords, message):
    scorer, other = tg.Scorer(["bleu", "chrf"], per_segment=True), tg.Scorer(metrics, **keywords)
    for each in scorer, other:
        each.update(HYPS, REFS)
    before = scorer.result()
    with pytest.raises(ValueError, match=message):
        scorer.merge(other)
    with pytest.raises(ValueError, match="no reference"):
        scorer.update(["a", "b"], ["a", None])
    assert scorer.result() == before


def test_a_pickle_of_another_format_or_revision_is_refused():
    load, (version, state) = tg.Scorer("bleu").__reduce__()
    with pytest.raises(ValueError, match="format"):
        load(version + 1, state)
    with pytest.raises(ValueError, match="another signature"):
        load(version, state.replace("|rev:", "|rev:9"))


def test_threads_share_a_scorer():
    scorer = tg.Scorer("chrf")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(scorer.update, [HYPS] * 20, [REFS] * 20))
    scorer.merge(scorer)
    assert scorer.result() == tg.chrf(HYPS * 40, REFS * 40)


@each_metric
def test_garbage_gets_a_finite_reward(name):
    scores = tg.score(GARBAGE, [REFS[0]] * len(GARBAGE), name, per_segment=True)
    for rewards in (result.per_segment for result in scores.values()):
        assert (rewards.dtype, rewards.shape) == (np.float64, (len(GARBAGE),))
        assert np.isfinite(rewards).all()


@each_metric
def test_scattered_repeats_of_a_reference_keep_their_places(name):
    refs, scorer = REFS[:3] * 4, tg.Scorer(name, per_segment=True)
    for pair in zip(HYPS, refs, strict=True):
        scorer.update(*pair)
    assert getattr(tg, name)(HYPS, refs, per_segment=True) == scorer.result()
    if name != "health":  # It needs no references.
        with pytest.raises(ValueError, match="index 1: there is no reference"):
            tg.score(HYPS, ["a", None] * 6, name, per_segment=True)


@each_metric
@pytest.mark.parametrize("refs", [[*REFS[:4], " "], [REFS[:2], REFS[2], [None, REFS[3]]]])
def test_the_matrix_equals_the_segment_scores(name, refs):
    hyps = [*HYPS[:5], ""]
    columns = [tg.score(hyps, [ref] * len(hyps), name, per_segment=True) for ref in refs]
    for score in columns[0]:
        expected = np.transpose([column[score].per_segment for column in columns])
        np.testing.assert_array_equal(tg.pairwise(name, hyps, refs, score=score), expected)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("chrf", {}),
        ("chrf", {"word_order": 2, "lowercase": True}),
        ("bleu", {}),
        ("rouge", {"types": "rougeL"}),
        ("rouge", {"types": "rouge2", "stem": True}),
        ("wer", {}),
        ("wer", {"preset": "sclite"}),
        ("cer", {}),
        ("meteor", {}),
    ],
)
def test_a_large_matrix_equals_the_segment_scores(name, options):
    hyps = ["", "渡轮 午", *(f"{n} {HYPS[n % 12]}" for n in range(268))]
    refs = [*REFS, "渡轮中午"] * 21
    matrix = tg.pairwise(name, hyps, refs, **options)
    for at in 0, 12, 255, 256, 272:
        scores = tg.score(hyps, [refs[at]] * len(hyps), name, per_segment=True, **options)
        (column,) = scores.values()
        np.testing.assert_array_equal(matrix[:, at], column.per_segment)


def test_the_edges_of_pairwise():
    assert tg.pairwise("chrf", [], REFS).shape == (0, 12)
    assert tg.pairwise("chrf", HYPS, []).shape == (12, 0)
    with pytest.raises(ValueError, match="choose one of rouge1"):
        tg.pairwise("rouge", HYPS, REFS)
    with pytest.raises(ValueError, match="past the limit"):
        tg.pairwise("chrf", ["a"] * 20_000, ["a"] * 20_000)
