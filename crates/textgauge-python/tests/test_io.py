from pathlib import Path

import pytest

import textgauge as tg

SAMPLES = Path(__file__).parents[3] / "tests/samples/text"
CHRF = 0.41451380218716743


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["hyp.txt.gz", "ref.txt"], {}),
        (["lm-eval.jsonl"], {}),
        (["sheet.xlsx"], {}),
        (["table.parquet"], {}),
        (["coco.results.json", "coco.annotations.json"], {}),
        (["kaldi.hyp.txt", "kaldi.ref.txt"], {"format": "kaldi"}),
        (["excel-gbk.csv"], {"encoding": "gbk"}),
        (["nested.jsonl"], {"hyp_field": "out.choices.0.text", "ref_field": "doc.answers"}),
    ],
)
def test_a_file_unpacks_into_a_metric(names, options):
    corpus = tg.read(*(SAMPLES / name for name in names), **options)
    assert tg.chrf(*corpus).score == pytest.approx(CHRF, abs=1e-12)


def test_ids_groups_and_notes(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"id":7,"hyp":"a","refs":["b","c"],"domain":"news"}\n{"id":8,"refs":["d"]}')
    corpus = tg.read(str(path), group_field="domain", missing="empty")
    assert tuple(corpus) == (["a", ""], [["b", "c"], ["d"]])
    assert (corpus.ids, corpus.groups) == (["7", "8"], ["news", None])
    assert "1 segment without a hypothesis" in corpus.notes[1]


def test_several_systems_have_no_single_list_of_hypotheses():
    paths = [SAMPLES / "hyp.txt", SAMPLES / "notepad.hyp.txt"]
    corpus = tg.read(paths, [SAMPLES / "ref.txt"] * 2)
    assert list(corpus.systems) == [str(path) for path in paths]
    assert corpus.references[5] == ["42", "42"]
    with pytest.raises(ValueError, match=r"\.systems"):
        tg.bleu(*corpus)


@pytest.mark.parametrize(
    ("names", "remedy"),
    [
        (["nested.jsonl"], 'hyp_field="NAME"'),
        (["kaldi.hyp.txt", "kaldi.ref.txt"], 'format="kaldi"'),
        (["excel-gbk.csv"], "line 1: .* encoding="),
        (["hyp.txt"], "without_references=True"),
    ],
)
def test_errors_name_keywords_and_not_flags(names, remedy):
    with pytest.raises(ValueError, match=remedy) as error:
        tg.read(*(SAMPLES / name for name in names))
    assert " --" not in str(error.value)


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        tg.read(tmp_path / "absent.csv")


def test_doubts_are_warnings(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("hyp,ref\n,a\n,b\n")
    with pytest.warns(tg.ScoreWarning, match="is empty"):
        tg.read(path)


def test_reasoning_is_removed_if_asked(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("hyp,ref\nhm</think>a,a\n")
    assert tg.read(path, strip_think=True).hypotheses == ["a"]
