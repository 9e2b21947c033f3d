"""Leaderboards and clusters."""

import json
import math
import pickle

import numpy as np
import pytest

import textgauge as tg

REFS = [f"ferry {n} leaves" for n in range(120)]
SPEAKERS = [n % 24 for n in range(120)]


def heard(every):
    """Transcripts in which one of so many speakers is always misheard."""
    pairs = zip(REFS, SPEAKERS, strict=True)
    return [ref if speaker % every else ref + " not" for ref, speaker in pairs]


SYSTEMS = {"poor": heard(1), "good": heard(24), "fair": heard(2)}


def test_a_leaderboard_is_that_of_the_program(tmp_path):
    for name, hyps in SYSTEMS.items():
        rows = zip(hyps, REFS, SPEAKERS, strict=True)
        lines = [json.dumps({"hyp": hyp, "ref": ref, "speaker": who}) for hyp, ref, who in rows]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    files = [tmp_path / f"{name}.jsonl" for name in SYSTEMS]
    of_files = tg.score_files("leaderboard", *files, metrics="wer", resamples=500)
    report = tg.leaderboard(SYSTEMS, REFS, "wer", clusters=SPEAKERS, resamples=500)
    assert list(report) == ["good", "fair", "poor"]
    assert [scores["wer"].rank for _, scores in report.items()] == [1, 2, 3]
    for (_, own), (_, other) in zip(report.items(), of_files.items(), strict=True):
        assert own["wer"].ci == other["wer"].ci
        assert [it["p_holm"] for it in own["wer"].pairs] == [
            it["p_holm"] for it in other["wer"].pairs
        ]
    assert "24 whole clusters" in report.notes[-1]
    assert pickle.loads(pickle.dumps(report["fair"])) == report["fair"]


def test_results_keep_their_clusters():
    fair, good = (tg.wer(SYSTEMS[it], REFS, ci=True, clusters=SPEAKERS) for it in ("fair", "good"))
    singly = tg.wer(SYSTEMS["fair"], REFS, ci=True)
    assert fair.ci[0] < singly.ci[0] < singly.ci[1] < fair.ci[1]
    assert tg.score(SYSTEMS["fair"], REFS, "wer", ci=True, clusters=SPEAKERS)["wer"] == fair
    assert tg.analyse(singly, clusters=np.array(SPEAKERS))["wer"].ci == fair.ci
    assert tg.compare(good, fair, resamples=1000)["candidate"]["wer"].ci == fair.ci


def test_many_labels_are_drawn_by_their_cells():
    gold = np.arange(20_000) % 3
    good, fair = (np.where(np.arange(20_000) % n, gold, (gold + 1) % 3) for n in (10, 8))
    results = {"fair": tg.classify(gold, fair, ci=True), "good": tg.classify(gold, good, ci=True)}
    low, high = results["good"]["accuracy"].ci
    assert high - low == pytest.approx(2 * 1.96 * math.sqrt(0.9 * 0.1 / 20_000), rel=0.1)
    for test in "bootstrap", "randomization":
        report = tg.leaderboard(results, test=test, resamples=200)
        assert [(name, it["f1"].rank) for name, it in report.items()] == [("good", 1), ("fair", 2)]

    scorer = tg.ClassificationScorer(ci=True)
    for part in slice(7), slice(7, None):
        scorer.update(gold[part], good[part])
        scorer = pickle.loads(pickle.dumps(scorer))
    assert scorer.result()["f1"].ci == results["good"]["f1"].ci


def test_what_cannot_be_ranked_or_clustered_is_refused():
    by = [tg.wer(REFS, REFS, ci=True, clusters=it) for it in (SPEAKERS, sorted(SPEAKERS))]
    for call, message in [
        (lambda: tg.leaderboard(list(SYSTEMS.values()), REFS), "must be a dict"),
        (lambda: tg.leaderboard({"only": REFS}, REFS), "two systems"),
        (lambda: tg.leaderboard({1: REFS, "1": REFS}, REFS), "distinct names"),
        (lambda: tg.leaderboard(SYSTEMS, REFS, significance=5), "between 0 and 1"),
        (lambda: tg.leaderboard(SYSTEMS, REFS, clusters=SPEAKERS[1:]), "clusters has length 119"),
        (lambda: tg.wer(REFS, REFS, clusters=SPEAKERS), "ci=True"),
        (lambda: tg.compare(*by), "different clusters"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
