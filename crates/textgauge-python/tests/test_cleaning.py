import json
import pickle
from pathlib import Path

import dask.bag
import pytest

import textgauge as tg
import textgauge.dask

RELEASED = Path(__file__).parents[3] / "tests" / "released" / "0.1.0"

HYPS = ["we sail at noon", "bring a warm coat", "渡轮已经离港", "the harbour is shut"]
REFS = ["we sail at dawn", "bring a coat", "渡轮已经离开港口", "the harbour is closed"]
RAW_HYPS = [
    "<think>When?</think>\n\nwe sail at noon<|im_end|>",
    "bring a warm coat",
    "\u200b渡轮已经离港",
    "the har@@ bour is shut",
]
RAW_REFS = [f"<s> {text} </s>" for text in REFS]


@pytest.mark.parametrize("metric", ["bleu", "rouge", "wer", "meteor", "cider", "tfidf", "nist"])
def test_raw_output_scores_as_clean_text_does(metric):
    raw = tg.score(RAW_HYPS, RAW_REFS, metric, per_segment=True)
    clean = tg.score(HYPS, REFS, metric, per_segment=True, clean="none")
    for name, result in raw.items():
        assert result.score == clean[name].score
        assert result.per_segment.tolist() == clean[name].per_segment.tolist()
        assert result.signature == clean[name].signature + "|clean:auto"


def test_every_entry_cleans(tmp_path):
    wanted = tg.chrf(HYPS, REFS).score
    scorer = tg.Scorer("chrf")
    for hyp, ref in zip(RAW_HYPS, RAW_REFS, strict=True):
        scorer.update(hyp, ref)
    assert pickle.loads(pickle.dumps(scorer)).result() == tg.chrf(RAW_HYPS, RAW_REFS)
    assert scorer.result().score == wanted
    assert (tg.pairwise("chrf", RAW_HYPS, RAW_REFS) == tg.pairwise("chrf", HYPS, REFS)).all()
    with pytest.warns(tg.ScoreWarning, match="fewer than 50"):
        assert tg.compare(HYPS, RAW_HYPS, RAW_REFS, "chrf")["candidate"]["chrf"].delta == 0
    assert tg.distinct(RAW_HYPS).to_dict() == tg.distinct(HYPS).to_dict()
    assert tg.cider_weights(RAW_HYPS, RAW_REFS) == tg.cider_weights(HYPS, REFS)
    assert tg.meteor_alignments(RAW_HYPS, RAW_REFS) == tg.meteor_alignments(HYPS, REFS)
    tables = [tg.fit("cider", refs, path=tmp_path / "table.json") for refs in (RAW_REFS, REFS)]
    assert tables[0] == tables[1]


@pytest.mark.parametrize("clean", [None, "none"])
def test_dask_cleans_as_one_call_does(clean):
    bag = dask.bag.from_sequence(list(zip(RAW_HYPS, RAW_REFS, strict=True)), npartitions=2)
    found = textgauge.dask.score(bag, ["chrf", "cider"], clean=clean).compute(scheduler="sync")
    for name, result in tg.score(RAW_HYPS, RAW_REFS, ["chrf", "cider"], clean=clean).items():
        assert (found[name].score, found[name].notes) == (result.score, result.notes)


def test_a_note_counts_what_was_removed_and_travels_with_shards(tmp_path):
    note = (
        "cleaning removed reasoning in 1 hypothesis; control tokens in 1 hypothesis and 4 "
        "references; subword marks in 1 hypothesis; invisible marks in 1 hypothesis"
    )
    assert tg.chrf(RAW_HYPS, RAW_REFS).notes == [note]
    assert tg.chrf(HYPS, REFS).notes == []
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    tg.save_stats(tg.chrf(RAW_HYPS[:1], RAW_REFS[:1]), paths[0])
    tg.save_stats(tg.chrf(RAW_HYPS[1:], RAW_REFS[1:]), paths[1])
    assert tg.merge_stats(paths)["chrf"].notes == [note]


@pytest.mark.filterwarnings("ignore:.*script without spaces")
def test_a_preset_keeps_the_text_and_warns_unless_told_what_to_do():
    as_it_is = tg.wer(HYPS, RAW_REFS, preset="jiwer", clean="none")
    with pytest.warns(tg.ScoreWarning, match="control tokens in 4 references"):
        assert tg.wer(HYPS, RAW_REFS, preset="jiwer").score == as_it_is.score
    with pytest.warns(tg.ScoreWarning, match="control tokens in 4 references"):
        tg.pairwise("wer", HYPS, RAW_REFS, preset="jiwer")
    cleaned = tg.chrf(RAW_HYPS, RAW_REFS, preset="sacrebleu", clean=["auto"])
    assert cleaned.score == tg.chrf(HYPS, REFS, preset="sacrebleu").score
    with pytest.raises(ValueError, match="auto"):
        tg.chrf(HYPS, REFS, clean="all")


def test_a_signature_brings_back_its_cleaning():
    for clean in ["auto", "none"]:
        result = tg.chrf(RAW_HYPS, RAW_REFS, clean=clean)
        assert tg.reproduce(result.signature, RAW_HYPS, RAW_REFS) == result


def test_a_signature_of_an_earlier_revision_runs_todays_with_a_warning():
    saved = json.loads((RELEASED / "text.stats.json").read_text("utf-8"))
    signatures = [signature for signature, _ in saved["content"]["systems"][0]["metrics"]]
    signature = next(text for text in signatures if text.startswith("exact_match|rev:1|"))
    with pytest.warns(tg.ScoreWarning, match="revision 1 of exact_match"):
        result = tg.reproduce(signature, ["7", "x"], ["-7", "x"])
    assert result.score == 0.5
    assert "rev:1" not in result.signature


@pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")
def test_a_scorer_of_an_earlier_revision_merges_with_its_own_kind_and_takes_no_text():
    saved, other = (pickle.loads((RELEASED / "scorer.pickle").read_bytes()) for _ in range(2))
    before = saved.result()["wer"]
    saved.merge(pickle.loads(pickle.dumps(other)))
    after = saved.result()["wer"]
    assert (after.score, after.segments) == (before.score, 2 * before.segments)
    assert after.signature.startswith("wer|rev:1|")
    with pytest.raises(ValueError, match="takes no more text"):
        saved.update("a", "a")
    with pytest.raises(ValueError, match="different signatures"):
        saved.merge(tg.Scorer(["bleu", "rouge", "wer", "exact_match"], ci=True))


def test_a_shard_is_known_by_its_segments_and_not_by_its_name(tmp_path):
    paths = [tmp_path / f"{name}.json" for name in "abc"]
    for path, hyps in zip(paths, [["a", "x"], ["b", "x"], ["a", "x"]], strict=True):
        tg.save_stats(tg.exact_match(hyps, [hyps[0], "y"]), path, name=path.stem)
    assert tg.merge_stats(paths[:2])["exact_match"].segments == 4
    with pytest.raises(ValueError, match="already in an earlier shard"):
        tg.merge_stats(paths)


def test_results_of_other_segments_are_not_compared():
    refs = [f"ferry {n} leaves" for n in range(60)]
    others = [*refs[:-1], "another"]
    with pytest.raises(ValueError, match="differ at index 59"):
        tg.compare(tg.chrf(refs, refs, ci=True), tg.chrf(refs, others, ci=True))
