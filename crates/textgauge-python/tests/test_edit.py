import gc
import inspect
import pickle
import weakref
from itertools import islice
from math import comb

import numpy as np
import pytest

import textgauge as tg


def test_each_measure():
    assert (tg.levenshtein("kitten", "sitting"), tg.indel("kitten", "sitting")) == (3, 5)
    assert (tg.osa("ca", "abc"), tg.damerau("ca", "abc")) == (3, 2)
    assert (tg.lcs_length("我爱你们", "你爱我们"), tg.hamming("karolin", "kathrin")) == (2, 3)
    assert tg.jaro("martha", "marhta") == pytest.approx(17 / 18)
    assert tg.jaro_winkler("abcdefghijkx", "abcdefghijky") == pytest.approx(29 / 30)
    assert tg.similarity("bc", "bca", measure="indel", min_similarity=0.8) == 0.8


def test_options():
    assert tg.levenshtein("kitten", "sitting", weights=(1, 1, 2)) == 5
    assert tg.levenshtein("kitten", "sitting", max_distance=1) == 2
    assert tg.levenshtein("é", "e\u0301", graphemes=True) == 1
    assert tg.levenshtein("kitten", "sitting", weights=[1, 1, 2], max_distance=np.int64(3)) == 4
    assert tg.jaro_winkler("ab", "ac", min_similarity=1) == 0
    assert tg.lcs_length("e\u0301a", "e\u0301b", graphemes=True) == 1
    with pytest.raises(ValueError, match="max_distance"):
        tg.osa("a", "b", max_distance=-1)
    with pytest.raises(TypeError, match="max_dist"):
        tg.osa("a", "b", max_dist=1)
    with pytest.raises(TypeError, match="measure"):
        tg.osa("a", "b", measure="indel")


def test_tokens_compare_by_equality_not_by_hash():
    assert hash(-1) == hash(-2)
    assert tg.levenshtein([-1, (1, 2), "a"], (-2, (1, 2), "a")) == 1
    assert tg.lcs_length(np.array([1, 2, 3]), [2, 3, 4]) == 2
    assert tg.levenshtein("a\ud800", "a\ud801") == 1
    with pytest.raises(TypeError, match="one of each"):
        tg.levenshtein("a b", ["a", "b"])
    with pytest.raises(TypeError):
        tg.levenshtein(None, "a")


def test_no_result_depends_on_the_call_before():
    pairs = [
        ("kitten", "sitting", 3),
        ("我爱你", "你爱我", 2),
        ("naïve", "naive", 1),
        ("😀", "", 1),
    ]
    pairs += [("a" * 40, "b" * 20, 40), ("", "", 0), ("a\ud800", "a", 1)]
    for before in pairs:
        for a, b, distance in pairs:
            tg.levenshtein(*before[:2])
            assert tg.levenshtein(a, b) == distance


def test_levenshtein_is_an_ordinary_function():
    assert pickle.loads(pickle.dumps(tg.levenshtein)) is tg.levenshtein
    assert list(inspect.signature(tg.levenshtein).parameters)[:3] == ["a", "b", "weights"]
    assert tg.levenshtein(b="cat", a="cart") == tg.levenshtein(np.str_("cat"), "cart") == 1
    for arguments in [(), ("a",), ("a", "b", "c"), ("a", 1), (b"a", b"b")]:
        with pytest.raises(TypeError):
            tg.levenshtein(*arguments)


def test_long_texts():
    text = "渡轮已经离港" * 5000
    assert tg.levenshtein("x" + text, text + "y") == 2


def test_batches():
    queries, choices = ["cat", "我爱你", ""], ["cart", "你爱我", "a" * 70]
    matrix = tg.distance_matrix(queries, choices, threads=2)
    assert matrix.tolist() == [[tg.levenshtein(q, c) for c in choices] for q in queries]
    assert tg.distances(np.array(queries), iter(choices)).tolist() == [1, 2, 70]
    assert tg.similarities(queries, choices).tolist() == [0.75, 1 / 3, 0]
    assert tg.similarity_matrix(["martha"], ["marhta"], measure="jaro")[0, 0] > 0.94
    assert tg.distance_matrix([], choices).shape == (0, 3)
    assert tg.distances(["a"] * 20 + ["\ud800"], ["a"] * 20 + ["\ud801"]).sum() == 1
    # Blocks of words alternate with blocks that are copied.
    mixed = (["kitten"] * 1024 + ["渡轮" * 300] * 70 + ["cat", "\ud800"]) * 3
    targets = [text[1:] + "s" for text in mixed]
    assert tg.distances(mixed, targets).tolist() == list(map(tg.levenshtein, mixed, targets))
    assert tg.distances("cat", "cart").tolist() == [1]
    with pytest.raises(ValueError, match=r"targets\[1\] is None"):
        tg.distances(["a", "b"], iter(["a", None]))
    with pytest.raises(ValueError, match="3 sources but 1 targets"):
        tg.distances(queries, ["a"])
    with pytest.raises(ValueError, match="limit"):
        tg.distance_matrix([""] * 50_000, [""] * 50_000)


def test_alignment():
    alignment = tg.align("我爱你", "我a你们")
    assert alignment.distance == 2
    assert alignment.edits == [("substitute", "爱", "a"), ("insert", None, "们")]
    assert str(alignment) == "A  我 爱 你 **\nB  我 a  你 们\n      S     I"
    assert pickle.loads(pickle.dumps(alignment)) == alignment
    assert list(tg.align([1, None], [1])) == [("match", 1, 1), ("delete", None, None)]


def test_an_alignment_that_its_token_holds_is_collected():
    class Token:
        pass

    token = Token()
    token.alignment = tg.align([token], [token])
    assert token.alignment.steps == [("match", token, token)]
    gone = weakref.ref(token)
    del token
    gc.collect()
    assert gone() is None


def test_cost_table():
    table = tg.CostTable("kitten", "sitting")
    assert table.costs[-1].tolist() == [6, 6, 5, 4, 3, 3, 2, 3]
    assert (table.count, table.on_path.sum()) == (1, 8)
    assert list(table.alignments()) == [tg.align("kitten", "sitting")]
    assert str(table).endswith("[2][3]")

    wide = tg.CostTable("a" * 150, "a" * 300)
    assert wide.count == comb(300, 150)
    assert len(list(islice(wide.alignments(), 3))) == 3
    with pytest.raises(ValueError, match="limit"):
        str(wide)


def test_error_rates_come_from_the_alignment():
    hyp, ref = "x y z a b", "a b c d e"
    for preset, substitutions in [("jiwer", 5), ("sclite", 0)]:
        assert tg.wer(hyp, ref, preset=preset).details["substitutions"] == substitutions
        (alignment,) = tg.align_transcripts(hyp, ref, preset=preset)
        assert sum(op == "substitute" for op, _, _ in alignment) == substitutions
    assert tg.align_transcripts(["Ab"], ["ab"], metric="cer", lowercase=True)[0].edits == []
    assert tg.ter("on the mat the cat sat", "the cat sat on the mat").score == 1 / 6
    with pytest.warns(tg.ScoreWarning, match="without spaces"):
        assert tg.wer("渡轮已经离开", "渡轮已经离港", preset="jiwer").score == 1


def test_dictionary():
    dictionary = tg.Dictionary({"the": 23135851162, "tea": 20, "ten": 20, "cat": 5})
    assert dictionary.search("teh") == [("the", 1, 23135851162), ("tea", 1, 20), ("ten", 1, 20)]
    copy = pickle.loads(pickle.dumps(dictionary))
    assert copy.search(["cta", "zzzz"], max_distance=2, top=1) == [[("cat", 1, 5)], []]
    assert tg.Dictionary(["a", "a", ("a", 3)]).search("a") == [("a", 0, 5)]
    assert len(tg.Dictionary({"a", "b"})) == 2
    with pytest.raises(ValueError, match="count"):
        tg.Dictionary({"a": -1})
    with pytest.raises(TypeError):
        tg.Dictionary("words.txt")


def test_a_dictionary_file_is_read_as_the_program_reads_it(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("# English\nthe 500\ntea 30")
    with path.open() as file:
        opened = tg.Dictionary(file)
    lines = path.read_text().splitlines(keepends=True)
    for dictionary in [tg.Dictionary.load(path), opened, tg.Dictionary(lines)]:
        assert dictionary.search("teh") == [("the", 1, 500), ("tea", 1, 30)]
        assert "1 comment" in dictionary.notes[-1]
    assert tg.Dictionary.load(path, no_counts=True).search("the500") == [("the 500", 1, 1)]
    with pytest.warns(tg.ScoreWarning, match="Dictionary.load"):
        assert len(tg.Dictionary(["iphone 12", "iphone 13"])) == 2
    path.write_text("the:500\n")
    with pytest.raises(ValueError, match="no_counts=True"):
        tg.Dictionary.load(path)


def test_a_cost_table_can_be_pickled():
    table = pickle.loads(pickle.dumps(tg.CostTable("ab", "ba", weights=[1, 1, 3])))
    assert (table.distance, table.count) == (2, 2)


def test_the_lines_of_an_open_file_are_read_as_the_program_reads_them(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("\ufeffpost\r\npast\r\n".encode())
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    assert tg.Dictionary(lines).search(["pos\n"], max_distance=1) == [[("post", 1, 1)]]
    assert tg.wer(lines, ["post", "past"]).score == tg.wer(["post", "past"], lines).score == 0
    assert tg.pairwise("chrf", lines, lines[::-1])[0, 1] == tg.chrf(lines[0], "post").score == 1
    with pytest.warns(tg.CleaningWarning):
        assert tg.wer(lines[0], "post", preset="jiwer").score == 1
    assert "post" in tg.NgramModel.train(lines, order=1, smoothing="witten-bell")
    assert tg.distances(lines[:1], ["post\n"]).tolist() == [1]
    with pytest.raises(ValueError, match="name files"):
        tg.wer(str(path), str(path))
    with pytest.raises(TypeError, match=r"textgauge\.read"):
        tg.wer(path, path)
    assert tg.wer([str(path)], [str(path)]).score == 0
