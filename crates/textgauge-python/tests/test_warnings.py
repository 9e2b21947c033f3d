"""Warnings have a class for each kind, and remedies name keywords that work."""

import math
import pickle

import pytest

import textgauge as tg

CHINESE = ("渡轮已经离港了", "渡轮已经离开港口")
SENTENCES = ["the ferry left at noon", "bring a warm coat along"]


@pytest.mark.parametrize(
    ("category", "call"),
    [
        (tg.UndefinedScoreWarning, lambda: tg.perplexity(logprobs=[[]])),
        (tg.InfiniteScoreWarning, lambda: tg.perplexity(logprobs=[[-math.inf]])),
        (tg.DegenerateScoreWarning, lambda: tg.bleu("a b", "a b", preset="sacrebleu")),
        (tg.TokenizationWarning, lambda: tg.wer(*CHINESE, preset="jiwer")),
        (tg.CleaningWarning, lambda: tg.wer("<think>hm</think>a", "a", preset="jiwer")),
        (tg.InputWarning, lambda: tg.wer("a \ud800", "a b")),
        (tg.SmallSampleWarning, lambda: tg.wer(SENTENCES, SENTENCES, ci=True)),
        (tg.OptionWarning, lambda: tg.score(SENTENCES, SENTENCES, preset="coco")),
    ],
)
def test_each_kind_has_its_class(category, call):
    with pytest.warns(tg.ScoreWarning) as issued:
        call()
    assert {warning.category for warning in issued} == {category}


def test_a_result_keeps_the_text_that_was_issued():
    with pytest.warns(tg.TokenizationWarning, match='set tokenize="mixed"') as issued:
        result = tg.wer(*CHINESE, preset="jiwer")
    assert result.warnings == [str(issued[0].message)]
    assert pickle.loads(pickle.dumps(result)) == result
    assert tg.wer(*CHINESE, preset="jiwer", tokenize="mixed").warnings == []


def test_each_function_names_its_own_keyword(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("hyp,ref\na,b\n")
    with pytest.raises(ValueError, match="group_field= names"):
        tg.read(path, group_field="topic")
    with pytest.raises(ValueError, match="group_by= names"):
        tg.score_files("wer", path, group_by="topic")
    with pytest.raises(ValueError, match="'threads='") as error:
        tg.score_files("wer", path, threads=0)
    assert "--" not in str(error.value)


def test_users_text_is_not_reworded(tmp_path):
    path = tmp_path / "--format.csv"
    path.write_text("--missing,--sheet\na,b\n")
    with pytest.raises(
        ValueError, match=r'--format\.csv: .* "--missing", "--sheet"; add hyp_field='
    ):
        tg.read(path)


def test_notes_name_keywords(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text('"a, b"\n"c ""d"""\ne\n"f, g"\n')
    assert 'format="lines" keeps them' in tg.read(path, path).notes[0]
    assert 'format="lines" keeps them' in tg.score_files("wer", path, references=[path]).notes[0]
