"""The further overlap metrics and their presets, through Python."""

import pytest

import textgauge as tg

HYPS = ["i do not know", "i do not care"]


def test_variety_needs_no_references():
    assert tg.distinct(HYPS)["distinct1"].score == 5 / 8
    assert tg.self_bleu(HYPS).score == pytest.approx(0.125**0.25)
    scores = tg.score(HYPS, metrics=["self_bleu", "distinct"])
    assert list(scores) == ["self_bleu", "distinct1", "distinct2"]


def test_variety_is_no_sum():
    with pytest.raises(ValueError, match="distinct"):
        tg.Scorer("distinct").update(HYPS)
    with pytest.raises(ValueError, match="self_bleu"):
        tg.pairwise("self_bleu", HYPS, HYPS)


def test_answers_count_chinese_by_character():
    scores = tg.score(["北京大学。", "The end"], ["北京", "end"], ["exact_match", "token_f1"])
    assert scores["exact_match"].score == 0.5
    assert scores["token_f1"].score == pytest.approx((2 / 3 + 1) / 2)


def test_a_changed_stop_word_file_is_read_again(tmp_path):
    path = tmp_path / "stop.txt"
    for words, wanted in [("care\n", 0.85714), ("care\nknow\n", 1.0)]:
        path.write_text(words)
        assert tg.rouge(*HYPS, preset="rouge-perl", stop_words=path)["rouge1"].score == wanted
