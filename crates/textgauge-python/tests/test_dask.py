"""textgauge.dask, on this thread and on a cluster of local processes."""

import os
import random
import time

import dask.bag as db
import dask.dataframe as dd
import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster

import textgauge as tg
from textgauge.dask import score

RANDOM = random.Random(3)
WORDS = ["a", "dog", "cat", "runs", "sleeps", "on", "the", "lawn", "red", "Straße", "bus", "man"]
HYPS, REF_A, REF_B = (
    [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(3, 9))) for _ in range(120)] for _ in range(3)
)
METRICS = ["bleu", "rouge", "wer", "cider", "tfidf"]


def values(scores):
    return {name: (result.score, result.segments) for name, result in scores.items()}


def test_frames_and_bags_of_any_partitioning():
    sparse = [None if at % 2 else ref for at, ref in enumerate(REF_B)]
    frame = pd.DataFrame({"hyp": HYPS, "a": REF_A, "b": sparse})[:30]
    expected = tg.chrf(frame.hyp, reference_sets=[frame.a, frame.b], word_order=2)
    pairs = [(row.hyp, [row.a, row.b]) for row in frame.itertuples()]
    for collection in [
        dd.from_pandas(frame, npartitions=3),
        db.from_sequence(frame.to_dict("records"), npartitions=4),
        db.from_sequence(pairs, npartitions=1),
    ]:
        delayed = score(collection, "chrf", ref=["a", "b"], word_order=2)
        assert delayed.compute(scheduler="sync") == expected


def test_a_fit_over_empty_blank_and_single_partitions():
    hyps, refs = HYPS[:12], [*REF_A[:11], ""]
    bag = db.from_sequence([None, *zip(hyps, refs, strict=True)], partition_size=1).filter(None)
    with pytest.warns(tg.ScoreWarning, match="blank"):
        found = score(bag, METRICS, tfidf={"fit_on": "all"}).compute(scheduler="sync")
        assert values(found) == values(tg.score(hyps, refs, METRICS, tfidf={"fit_on": "all"}))


def test_a_table_is_loaded_once_in_each_run(monkeypatch):
    built = []

    def build(*metrics, **options):
        built.append(metrics)
        return tg.Scorer(*metrics, **options)

    monkeypatch.setattr("textgauge.dask.Scorer", build)
    delayed = score(db.from_sequence(zip(HYPS, REF_A, strict=True), npartitions=20), "cider")
    for runs in (1, 2):
        assert delayed.compute(scheduler="threads").score == tg.cider(HYPS, REF_A).score
        assert len(built) == runs


def test_lists_that_dask_turned_into_strings_are_refused():
    frame = dd.from_pandas(pd.DataFrame({"hyp": ["a b"], "ref": [["a b", "c"]]}), npartitions=1)
    with pytest.raises(ValueError, match="convert-string"):
        score(frame, "bleu").compute(scheduler="sync")


def test_an_error_names_the_partition():
    bag = db.from_sequence([("a", "a"), (None, "b")], npartitions=2)
    with pytest.raises(ValueError, match=r"partition 1, hyps\[0\] is None"):
        score(bag, "bleu").compute(scheduler="sync")


def test_the_same_bits_when_a_worker_stops_midway(tmp_path):
    marker = tmp_path / "stopped"

    def stop_once(partition):
        # The first worker to reach this late partition ends, and loses all that it has done.
        if partition[0][2] == 90 and not marker.exists():
            time.sleep(0.5)
            marker.touch()
            os._exit(1)
        return [item[:2] for item in partition]

    refs = list(zip(REF_A, REF_B, strict=True))
    bag = db.from_sequence(zip(HYPS, refs, range(120), strict=True), npartitions=12)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster):
        found = score(bag.map_partitions(stop_once), METRICS).compute()
    assert marker.exists()
    assert values(found) == values(tg.score(HYPS, refs, METRICS))
