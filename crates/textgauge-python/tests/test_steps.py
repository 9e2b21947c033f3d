"""The named steps of cleaning, replacements, and the advice on which step suits."""

import json
import pickle
from pathlib import Path

import pytest

import textgauge as tg

SAMPLES = Path(__file__).parents[3] / "tests/samples/speech"


@pytest.mark.parametrize("step", ["whisper-english", "whisper-basic"])
def test_whispers_steps_give_what_the_package_gave(step: str) -> None:
    with (SAMPLES / "whisper.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    with pytest.warns(tg.CleaningWarning, match="vowel signs"):
        cleaned = tg.clean([row["text"] for row in rows], ["none", step])
    assert cleaned == [row[step] for row in rows]


def test_a_string_gives_a_string() -> None:
    assert tg.clean("<think>x</think> OK!", "speech", replace={"Ok": "okay"}) == "okay"
    assert tg.clean(["Ａ"], "nfkc,lowercase") == ["a"]


def test_every_metric_takes_steps() -> None:
    for metric in (tg.chrf, tg.ter, tg.exact_match, tg.cer):
        cleaned = metric("這裡有３５個。", "这里有三十五个", clean="chinese")
        assert cleaned.score == metric("这里", "这里").score


def test_a_dict_and_a_file_are_signed_alike() -> None:
    words = {"OK": "okay", "light house": "lighthouse"}
    by_dict = tg.wer("OK, a light house", "okay, a lighthouse", replace=words)
    by_file = tg.wer("OK, a light house", "okay, a lighthouse", replace=SAMPLES / "words.tsv")
    assert by_dict.score == by_file.score == 0
    assert by_dict.signature == by_file.signature != tg.wer("a", "a", replace={"a": "b"}).signature

    files = [SAMPLES / "large.txt"]
    flags = {"references": [SAMPLES / "ref.txt"], "format": "kaldi", "clean": "whisper-english"}
    report = tg.score_files("wer", *files, replace=words, **flags).to_dict()
    assert "|replace:xxh3-" in report["results"][0]["signature"]
    assert report == tg.score_files("wer", *files, replace=SAMPLES / "words.tsv", **flags).to_dict()


def test_a_pickled_scorer_keeps_its_steps() -> None:
    scorer = tg.Scorer("wer", clean="speech", replace={"ok": "okay"})
    scorer.update(["OK, go"], ["okay go"])
    scorer = pickle.loads(pickle.dumps(scorer))
    scorer.update(["Ok!"], ["okay"])
    assert scorer.result().score == 0
    assert "speech changed 2 hypotheses" in scorer.result().notes


def test_a_changed_file_is_read_again(tmp_path: Path) -> None:
    words = tmp_path / "words.tsv"
    for replacement, rate in [("b", 0), ("c", 1)]:
        words.write_text(f"a\t{replacement}\n")
        assert tg.wer("a", "b", replace=words).score == rate


@pytest.mark.parametrize(
    ("hyp", "ref", "found", "step"),
    [
        ("Yes, it is.", "yes it is", "hypotheses have capitals and punctuation", "speech"),
        ("Yes it is", "YES IT IS A FINE DAY ON THE SEA" * 2, "references have capitals", "speech"),
        ("pay 35", "pay thirty five", "hypotheses have digits", "whisper-english"),
        ("Да, это так.", "да это так", "capitals and punctuation", "speech"),
        ("這個問題", "这个问题", "hypotheses have traditional characters", "chinese"),
        ("有三十五个", "有35个", "references have digits", "chinese"),
    ],
)
def test_error_rates_name_the_step_that_suits(hyp: str, ref: str, found: str, step: str) -> None:
    hyps = [hyp + " of course" * (len(ref) // 20)] * 10
    for metric in (tg.wer, tg.cer):
        with pytest.warns(tg.CleaningWarning, match=f'{found}.*clean="{step}"'):
            metric(hyps, [ref] * 10)
        assert metric(hyps, [ref] * 10, clean=step).warnings == []
        assert metric(hyps, [ref] * 10, clean="none").warnings == []


def test_no_advice_where_none_is_needed() -> None:
    cased, bare = ["Yes, it is."] * 10, ["yes it is"] * 10
    assert tg.wer(cased, ["No, Ann: it isn't!"] * 10).warnings == []
    assert tg.wer([""] * 10, cased).warnings == []
    assert tg.wer(cased, bare, lowercase=True, remove_punctuation=True).warnings == []
    assert tg.chrf(cased, bare).warnings == []
