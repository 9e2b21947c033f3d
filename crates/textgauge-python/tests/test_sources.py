"""The source of each segment, through every entry."""

import pickle
from pathlib import Path

import dask.bag as db
import dask.dataframe as dd
import pandas as pd
import pytest

import textgauge as tg
import textgauge.dask

pytestmark = pytest.mark.filterwarnings("ignore::textgauge.SmallSampleWarning")

FILE = Path(__file__).parents[3] / "tests/samples/text/rewrites.jsonl"
CORPUS = tg.read(FILE, with_sources=True)
HYPS, REFS = CORPUS
SOURCES = CORPUS.sources


def test_every_entry_gives_the_same_score():
    expected = tg.sari(HYPS, REFS, sources=SOURCES)
    scorer = tg.Scorer("sari")
    scorer.update(HYPS[:1], REFS[:1], sources=SOURCES[:1])
    scorer = pickle.loads(pickle.dumps(scorer))
    scorer.update(HYPS[1:], REFS[1:], sources=SOURCES[1:])
    bag = db.from_sequence(zip(HYPS, REFS, SOURCES, strict=True), npartitions=2)
    columns = {"hyp": HYPS, "a": [r[0] for r in REFS], "b": [r[1] for r in REFS], "src": SOURCES}
    frame = dd.from_pandas(pd.DataFrame(columns), npartitions=2)
    found = [
        scorer.result(),
        tg.score(HYPS, REFS, ["bleu", "sari"], sources=SOURCES)["sari"],
        tg.reproduce(expected.signature, HYPS, REFS, sources=SOURCES),
        tg.analyse(HYPS, REFS, "sari", sources=SOURCES)["system"]["sari"],
        tg.compare(SOURCES, HYPS, REFS, "sari", sources=SOURCES)["candidate"]["sari"],
        tg.score_files("sari", FILE)["sari"],
        textgauge.dask.score(bag, "sari", sources="src").compute(scheduler="sync"),
        textgauge.dask.score(frame, "sari", ref=["a", "b"], sources="src").compute(
            scheduler="sync"
        ),
    ]
    assert [result.score for result in found] == [expected.score] * len(found)


def test_equal_references_with_other_sources_are_prepared_anew():
    alone = [tg.sari(HYPS[0], REFS[0], sources=source).score for source in SOURCES]
    assert len(set(alone)) > 1
    batch = tg.sari(HYPS[:1] * 9, REFS[:1] * 9, sources=SOURCES * 3, per_segment=True)
    assert batch.per_segment.tolist() == alone * 3
    assert tg.pairwise("sari", HYPS[:1], REFS[:1] * 3, sources=SOURCES).tolist() == [alone]
    assert tg.pairwise("sari", HYPS[:1], REFS[:1] * 2, sources=SOURCES[0]).tolist() == [
        alone[:1] * 2
    ]


def test_results_on_other_sources_are_not_compared():
    results = [tg.sari(HYPS, REFS, sources=given, ci=True) for given in [SOURCES, HYPS]]
    with pytest.raises(ValueError, match="sources"):
        tg.compare(*results)


def test_examples_show_the_source_whatever_the_metric():
    result = tg.analyse(HYPS, REFS, "chrf", sources=SOURCES)["system"]["chrf"]
    assert {example["source"] for example in result.worst} == set(SOURCES)
    assert pickle.loads(pickle.dumps(result)).worst == result.worst


def test_a_blank_source_gets_a_warning():
    with pytest.warns(tg.ScoreWarning, match="source is blank in 1 of"):
        tg.sari(HYPS, REFS, sources=[" ", *SOURCES[1:]])


def test_missing_and_unused_sources_are_refused():
    with pytest.raises(TypeError, match="sari needs sources="):
        tg.score(HYPS, REFS, ["bleu", "sari"])
    with pytest.raises(TypeError, match="bleu takes no sources"):
        tg.bleu(HYPS, REFS, sources=SOURCES)
    with pytest.raises(ValueError, match="sources has length 2, not 3"):
        tg.sari(HYPS, REFS, sources=SOURCES[:2])
    with pytest.raises(AttributeError, match="with_sources=True"):
        _ = tg.read(FILE).sources
