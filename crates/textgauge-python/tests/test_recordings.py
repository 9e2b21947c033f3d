"""Long recordings, and WMT's XML."""

from pathlib import Path

import pytest

import textgauge as tg

SAMPLES = Path(__file__).parents[3] / "tests/samples"
HYP = SAMPLES / "recordings/lectures.hyp.jsonl"
REF = SAMPLES / "recordings/lectures.ref.jsonl"


def test_a_text_or_its_parts_are_cut_by_the_first_references() -> None:
    pieces = ["a b.", "x c d"]
    assert tg.resegment("a b. x c d", ["A b.", "c d"]) == pieces
    assert tg.resegment(["a", "b. x c", "d"], [["A b.", "a"], ["c d", "b"]]) == pieces
    with pytest.raises(ValueError, match="no reference segments"):
        tg.resegment("a", [])


def test_files_are_cut_as_texts_in_memory_are() -> None:
    corpus = tg.read(HYP, REF, join_by="talk", resegment=True)
    talks = tg.read(HYP, REF, join_by="talk")
    assert talks.ids == ["tides", "tea"]
    assert corpus.hypotheses[2:] == tg.resegment(talks.hypotheses[1], corpus.references[2:])
    report = tg.score_files("chrf", HYP, references=[REF], join_by="talk", resegment=True)
    assert report["chrf"].score == tg.chrf(*corpus).score


def test_systems_are_picked_from_a_test_set() -> None:
    assert list(tg.read(SAMPLES / "text/wmt.xml").systems) == ["baseline", "tuned"]
    tuned = tg.read(SAMPLES / "text/wmt.xml", systems="tuned")
    report = tg.score_files("bleu", SAMPLES / "text/wmt.xml", systems=["tuned"])
    assert report["bleu"].score == tg.bleu(*tuned).score


def test_resegment_cuts_as_the_pieces_will_be_cleaned():
    refs = ["a b", "c d"]
    assert tg.resegment("a [very loud noise] d", refs, clean="speech") == [
        "a [very loud noise]",
        "d",
    ]
    assert tg.resegment("a x d", refs, replace={"x": "c"}) == ["a", "x d"]
    assert tg.resegment(["<think>c</think> a b", "<think>a</think> c d"], refs) == refs
