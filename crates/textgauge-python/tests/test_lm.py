import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import textgauge as tg

SAMPLES = Path(__file__).parents[3] / "tests/samples/lm"
CAT_AND_DOG = ["the cat sat", "the dog sat"]
LOGPROBS = [[-2.0, -4.5, -1.25], [-3.0, -0.25]]
TEXTS = ["The ferry left", "你好。"]


@pytest.fixture
def bigram():
    return tg.NgramModel.train(CAT_AND_DOG, order=2, smoothing="mle")


def test_the_default_model_gives_the_numbers_of_kenlm():
    with pytest.warns(tg.ScoreWarning, match="fixed discounts"):
        model = tg.NgramModel.train(SAMPLES / "train.txt", order=3)
    lines = ["the cat ran", "a bird sat", ""]
    found = model.perplexity(iter(lines))
    assert found.score == pytest.approx(5.143313543211641, rel=1e-6)
    assert (found.details["tokens"], found.details["oovs"]) == (9, 1)
    assert found.details["perplexity_excluding_oov"] == pytest.approx(3.66131027, rel=1e-6)
    assert model.score(lines) == pytest.approx([-1.6942363, -4.052902, -0.6540485], abs=1e-6)
    assert model.score(lines[0]) == model.score(lines, threads=2)[0]
    assert model.token_scores(lines)[1][1] == ("bird", pytest.approx(-1.8920947), 1, True)
    assert model.ngram_counts == model.training["ngram_counts"] == [10, 13, 10]
    assert (model.order, "cat" in model, "bird" in model) == (3, True, False)


def test_a_zero_probability_is_infinite_and_named(bigram):
    with pytest.warns(tg.ScoreWarning, match='the first is "the sat"'):
        found = tg.perplexity(["the cat sat", "the sat"], model=bigram, per_segment=True)
    assert found.score == math.inf
    assert found.per_segment == pytest.approx([2**0.25, math.inf])


def test_a_model_survives_a_file_and_a_pickle(bigram, tmp_path):
    bigram.save(tmp_path / "model.arpa.gz")
    loaded = tg.NgramModel.load(str(tmp_path / "model.arpa.gz"))
    for copy in loaded, pickle.loads(pickle.dumps(bigram)):
        assert copy.perplexity(CAT_AND_DOG).to_dict() == bigram.perplexity(CAT_AND_DOG).to_dict()
    with pytest.raises(FileNotFoundError):
        tg.NgramModel.load(tmp_path / "absent.arpa")
    with pytest.raises(ValueError, match=r"train\.txt, line 5"):
        tg.NgramModel.load(SAMPLES / "train.txt")


def test_chinese_is_cut_in_scoring_as_in_training(bigram):
    model = tg.NgramModel.train(["今天的会议推迟到下午三点。"], smoothing="witten-bell")
    assert model.tokenize == "jieba"
    assert [token for token, *_ in model.token_scores("今天的会议")[0]] == [
        "今天",
        "的",
        "会议",
        "</s>",
    ]
    with pytest.raises(ValueError, match="tokenize"):
        bigram.score("今天的会议推迟到下午三点。")


def test_a_file_name_is_not_mistaken_for_training_text():
    with pytest.raises(TypeError, match="Path"):
        tg.NgramModel.train("corpus.txt")


class Tensor:
    """As much of a PyTorch tensor as is used."""

    def __init__(self, values):
        self.numpy = lambda: np.array(values)
        self.detach = self.cpu = self.double = lambda: self


PADDED = [[-2.0, -4.5, -1.25], [math.nan, -3.0, -0.25]]
MASK = [[1, 1, 1], [0, 1, 1]]


@pytest.mark.parametrize(
    "arguments",
    [
        {"logprobs": LOGPROBS},
        {"logprobs": [-2.0, -4.5, -1.25, -3.0, -0.25]},
        {"logprobs": [[None, *row] for row in LOGPROBS]},
        {"logprobs": (np.array(row, np.float16) for row in LOGPROBS)},
        {"logprobs": [Tensor(row) for row in LOGPROBS]},
        {"logprobs": Tensor(PADDED), "mask": Tensor(MASK)},
        {"logprobs": np.asfortranarray(PADDED, np.float32), "mask": np.array(MASK, bool)},
        {"logprobs": np.ma.masked_invalid(PADDED)},
        {"logprobs": np.array(PADDED) / math.log(2), "mask": MASK, "log_base": 2},
        {"logprobs": SAMPLES / "openai-chat.jsonl"},
    ],
)
def test_log_probabilities_come_in_any_container(arguments):
    assert tg.perplexity(**arguments).score == pytest.approx(9.025013499434122, rel=1e-12)


def test_texts_add_the_scores_per_word_and_byte():
    assert list(tg.perplexity_scores(logprobs=LOGPROBS)) == ["perplexity", "cross_entropy"]
    scores = tg.perplexity_scores(TEXTS, logprobs=LOGPROBS, unit="nats")
    assert scores["bits_per_byte"].score == pytest.approx(0.6899845847729825, rel=1e-12)
    assert scores["cross_entropy"].score == pytest.approx(11 / 5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"logprobs": [[-1.0], [-1.0, 0.5]]}, "index 1: token 2 .* above 0"),
        ({"logprobs": PADDED}, "index 1: token 1 .* not a number"),
        ({"logprobs": [[-1.0, None]]}, "token 2"),
        ({"logprobs": [[-9999.0]]}, "placeholder"),
        ({"logprobs": np.zeros((2, 3, 4))}, "3 dimensions"),
        ({"logprobs": [[{"logprob": -1}]]}, "not a list of numbers"),
        ({"logprobs": LOGPROBS, "mask": MASK}, "another shape"),
        ({"logprobs": [[-1.0]], "mask": [[-100]]}, "0 and 1"),
        ({"logprobs": LOGPROBS, "texts": "one"}, "1 texts"),
        ({"logprobs": LOGPROBS, "log_base": 1}, "above 1"),
        ({"logprobs": []}, "no segments"),
        ({"texts": LOGPROBS}, "logprobs="),
    ],
)
def test_bad_log_probabilities_are_refused(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        tg.perplexity(**arguments)


def test_batches_and_pickled_scorers_pool_to_the_same_bits():
    first, second = tg.PerplexityScorer(per_segment=True), tg.PerplexityScorer(per_segment=True)
    first.update(LOGPROBS[:1], texts=TEXTS[:1])
    second.update(LOGPROBS[1:], texts=TEXTS[1:])
    with pytest.raises(ValueError, match="above 0"):
        second.update([[-1.0], [1.0]])
    first.merge(pickle.loads(pickle.dumps(second)))
    whole = tg.perplexity_scores(TEXTS, logprobs=LOGPROBS, per_segment=True)
    assert [first.result()[name].to_dict() for name in whole] == [whole[n].to_dict() for n in whole]
    with pytest.raises(ValueError, match="different signatures"):
        first.merge(tg.PerplexityScorer(per_segment=True, log_base=2))


def test_an_empty_text_beside_log_probabilities_is_a_missing_one():
    with pytest.warns(Warning, match="empty or not known"):
        scores = tg.perplexity_scores([TEXTS[0], ""], logprobs=LOGPROBS)
    assert list(scores) == ["perplexity", "cross_entropy"]


def test_the_fields_of_a_file_can_be_named(tmp_path):
    path = tmp_path / "both.jsonl"
    path.write_text('{"logprobs": [-1], "prompt_logprobs": [-2, -4], "asked": "abc"}\n')
    scores = tg.perplexity_scores(
        logprobs=path, logprobs_field="prompt_logprobs", text_field="asked"
    )
    assert scores["byte_perplexity"].score == pytest.approx(math.exp(2))


def test_a_scorer_of_an_earlier_revision_merges_only_with_its_own_kind():
    saved = (SAMPLES.parents[1] / "released/0.1.0/logprobs.pickle").read_bytes()
    old = pickle.loads(pickle.dumps(pickle.loads(saved)))
    segments = old.segments
    old.merge(pickle.loads(saved))
    assert old.segments == 2 * segments
    assert old.result()["perplexity"].signature.startswith("logprobs|rev:1|")
    with pytest.raises(ValueError, match="revision 1"):
        old.update(LOGPROBS)
    with pytest.raises(ValueError, match="different signatures"):
        tg.PerplexityScorer().merge(old)


def test_a_header_above_the_training_text_is_refused(tmp_path):
    path = tmp_path / "column.txt"
    path.write_text("sentence\nthe cat sat\n")
    with pytest.raises(ValueError, match="header"):
        tg.NgramModel.train(path)


def test_a_binary_model_pickles_as_its_path_and_hash(bigram, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bigram.save("model.bin")
    mapped = tg.NgramModel.load("model.bin")
    assert mapped.perplexity(CAT_AND_DOG).signature == bigram.perplexity(CAT_AND_DOG).signature
    pickled = pickle.dumps(mapped)
    assert b"mmap lm" not in pickled
    monkeypatch.chdir(SAMPLES)
    assert pickle.loads(pickled).score("the cat sat") == bigram.score("the cat sat")

    tg.NgramModel.load("kenlm/trie.bin").save(tmp_path / "model.bin")
    with pytest.raises(ValueError, match="has changed"):
        pickle.loads(pickled)


def test_documents_are_pooled_and_filtered():
    model = tg.NgramModel.train(CAT_AND_DOG, order=2, smoothing="witten-bell")
    document = "\n".join(CAT_AND_DOG)
    assert model.score(document) == model.score(CAT_AND_DOG).sum()
    texts = ["zz qq", document, "the sat"]
    assert model.keeps(texts, max_perplexity=3) == [False, True, True]
    assert model.keeps(texts, max_percentile=33) == [False, True, False]
    with pytest.raises(ValueError, match="max_percentile"):
        model.keeps(texts, max_percentile=200)
    with pytest.raises(TypeError, match="at least one"):
        model.keeps(texts)
