import json
import math
import os
import pickle
from pathlib import Path

import pycocoevalcap
import pytest

import textgauge as tg

HYPS = ["a cat is sitting on a sofa", "a dog is on a beach", "a man is on a bike"]
REFS = [
    "a black cat is sitting on a red sofa",
    "a dog is running on a beach",
    "a man is riding a red bike",
]
PERFECT = 1 - 0.5 / 27


def test_meteor_finds_synonyms_that_nltk_misses():
    assert tg.meteor("the big sofa", "the large couch").score == pytest.approx(PERFECT)
    assert tg.meteor("the big sofa", "the large couch", preset="nltk").score == pytest.approx(1 / 3)


def test_an_alignment_is_with_the_best_reference():
    [found] = tg.meteor_alignments("Big cats", ["a dog", "the large cat"])
    assert found["reference"] == ["the", "large", "cat"]
    assert found["links"] == [
        {"hypothesis": 0, "reference": 1, "stage": "synonym"},
        {"hypothesis": 1, "reference": 2, "stage": "stem"},
    ]


def test_a_synonym_file_serves_chinese(tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("高兴 开心\n", encoding="utf-8")
    found = tg.meteor("我很高兴", "我很开心", synonyms=path)
    assert found.score == pytest.approx(PERFECT)
    assert "|synonyms:xxh3-" in found.signature
    with pytest.raises(FileNotFoundError):
        tg.meteor("a", "a", synonyms=tmp_path / "none.txt")


def test_a_table_gives_rewards_and_shards_the_scores_of_the_whole(tmp_path):
    whole = tg.cider(HYPS, REFS, per_segment=True)
    assert whole.score == pytest.approx(4.612947982915926, abs=1e-12)
    with pytest.raises(ValueError, match="at least two segments"):
        tg.cider(HYPS[0], REFS[0])

    path = tmp_path / "table.json.gz"
    fitted = tg.fit("cider", REFS, path=path)
    one = tg.cider(HYPS[1], REFS[1], table=path)
    assert one.score == whole.per_segment[1]
    assert (fitted["documents"], f"|table:{fitted['hash']}|" in one.signature) == (3, True)

    first, second = tg.Scorer("cider", table=path), tg.Scorer("cider", table=path)
    first.update(HYPS[:1], REFS[:1])
    second.update(HYPS[1:], REFS[1:])
    first.merge(pickle.loads(pickle.dumps(second)))
    assert first.result().score == whole.score


def test_a_failed_fit_leaves_the_old_table(tmp_path):
    path = tmp_path / "table.json"
    tg.fit("tfidf", REFS, path=path)
    saved = path.read_bytes()
    with pytest.raises(ValueError, match="at least two segments"):
        tg.fit("tfidf", REFS[:1], path=path)
    with pytest.raises(ValueError, match="bleu"):
        tg.fit("bleu", REFS, path=path)
    assert path.read_bytes() == saved


def test_weights_come_with_the_segments_scores():
    for weigh, score in [(tg.cider_weights, tg.cider), (tg.tfidf_weights, tg.tfidf)]:
        found = weigh(HYPS, REFS)
        assert [one["score"] for one in found] == list(
            score(HYPS, REFS, per_segment=True).per_segment
        )
        idf = {term["term"]: term["idf"] for term in found[0]["references"][0]}
        assert idf["red"] == pytest.approx(math.log(1.5))


def test_a_tfidf_model_survives_saving_and_pickling(tmp_path):
    model = tg.TfidfModel.fit(REFS)
    assert model.vector(REFS[0])["cat"] == pytest.approx(math.log(3) / 9)
    assert model.vectors(REFS)[1] == model.vector(REFS[1])
    assert [term for term, _ in model.top_terms("a red bike", 5)] == ["bike", "red"]
    model.save(tmp_path / "table.json")
    expected = tg.tfidf(HYPS[0], REFS[0], table=tmp_path / "table.json").score
    for copy in [
        model,
        tg.TfidfModel.load(tmp_path / "table.json"),
        pickle.loads(pickle.dumps(model)),
    ]:
        assert copy.similarity(HYPS[0], REFS[0]) == expected > 0


def test_preset_coco_gives_the_whole_row():
    with pytest.warns(tg.ScoreWarning, match="leaves out meteor"):
        scores = tg.score(HYPS, REFS, preset="coco")
    assert list(scores) == ["bleu1", "bleu2", "bleu3", "bleu4", "rougeL", "cider"]
    assert scores["cider"].score == pytest.approx(4.612947982915926, abs=1e-12)


@pytest.mark.skipif("TEXTGAUGE_CORPORA" not in os.environ, reason="it needs the public corpora")
def test_meteor_15_equals_the_jar_on_coco():
    folder = Path(os.environ["TEXTGAUGE_CORPORA"], "captions")
    results = json.loads((folder / "coco500_vinvl_large.json").read_bytes())
    refs = {result["image_id"]: [] for result in results}
    for item in json.loads((folder / "coco500_refs5.json").read_bytes())["annotations"]:
        refs[item["image_id"]].append(item["caption"])
    hyps, refs = [result["caption"] for result in results], list(refs.values())
    data = next(iter(pycocoevalcap.__path__))

    whole = tg.meteor(hyps, refs, preset="coco", data=data)
    assert whole.score == pytest.approx(0.3055140608420047, abs=1e-12)
    stages = ["exact", "stem", "synonym"]
    lower = tg.meteor(hyps, refs, preset="meteor-1.5", data=data, stages=stages, retokenize=False)
    assert lower.score == pytest.approx(0.2715028892218647, abs=1e-12)
