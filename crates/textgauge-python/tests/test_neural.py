import json
import math
import os
import pickle
import random
import shutil
import struct

import pytest

import textgauge as tg
from textgauge.compat import bert_score, evaluate

pytestmark = pytest.mark.skipif(
    not hasattr(tg, "bertscore"), reason="built without the cargo feature neural"
)

WORDS = ["<s>", "</s>", "<unk>", "a", "the", "cat", "dog", "sat", "ran"]
WIDTH = 8
HYPS = ["a cat sat", "the dog ran"]
REFS = ["the cat sat", "a dog sat"]


def save(folder, config, matrices, layers, weight):
    """A model with one block, where each of `layers` has a weight and a bias."""
    shapes = {f"{name}.weight": [rows, WIDTH] for name, rows in matrices.items()}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    header, data = {}, b""
    for name, shape in shapes.items():
        count = math.prod(shape)
        offsets = [len(data), len(data) + 4 * count]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += struct.pack(f"<{count}f", *(weight() for _ in range(count)))
    header = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + data)
    (folder / "config.json").write_text(json.dumps(config | {"vocab_size": len(WORDS)}))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]},
        "model": {
            "type": "WordPiece",
            "vocab": {word: at for at, word in enumerate(WORDS)},
            "unk_token": "<unk>",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture
def uniform_gpt2(tmp_path):
    """With all weights 0, every token is as likely as any other."""
    config = {"model_type": "gpt2", "n_embd": WIDTH, "n_layer": 1, "n_head": 2}
    config |= {"n_positions": 16, "n_inner": WIDTH, "bos_token_id": 0, "eos_token_id": 1}
    layers = {name: [WIDTH] for name in ["ln_f", "h.0.ln_1", "h.0.ln_2"]}
    layers |= {f"h.0.{name}": [WIDTH, WIDTH] for name in ["attn.c_proj", "mlp.c_fc", "mlp.c_proj"]}
    layers["h.0.attn.c_attn"] = [WIDTH, 3 * WIDTH]
    return save(tmp_path, config, {"wte": len(WORDS), "wpe": 16}, layers, float)


@pytest.fixture
def bert(tmp_path):
    """The options of a random encoder."""
    config = {"model_type": "bert", "hidden_size": WIDTH, "intermediate_size": WIDTH}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 16}
    rows = {"word": len(WORDS), "position": 16, "token_type": 2}
    matrices = {f"embeddings.{name}_embeddings": count for name, count in rows.items()}
    dense = [f"attention.self.{part}" for part in ["query", "key", "value"]]
    dense += [f"{part}.dense" for part in ["attention.output", "intermediate", "output"]]
    layers = {f"encoder.layer.0.{name}": [WIDTH, WIDTH] for name in dense}
    norms = ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]
    layers |= {f"{name}.LayerNorm": [WIDTH] for name in norms}
    draw = random.Random(1).random
    return {"model": save(tmp_path, config, matrices, layers, lambda: draw() - 0.5), "layer": 1}


def test_perplexity_under_a_transformer(uniform_gpt2):
    texts = ["a cat", "the dog sat " * 20]
    score = tg.perplexity(texts, model=uniform_gpt2, per_segment=True, eos=True, threads=2)
    assert list(score.per_segment) == pytest.approx([len(WORDS)] * 2)
    assert score.details["tokens"] == 3 + 61
    scores = tg.perplexity_scores("a cat", model=str(uniform_gpt2), unit="nats")
    assert scores["cross_entropy"].score == pytest.approx(math.log(len(WORDS)))
    assert scores["bits_per_byte"].score == pytest.approx(2 * math.log2(len(WORDS)) / 5)


def test_the_start_token_is_signed_and_an_empty_text_stays_known(uniform_gpt2):
    scores = tg.perplexity_scores(["a cat", ""], model=uniform_gpt2, bos_token="</s>", eos=True)
    assert '|bos_token:"</s>"|' in scores["perplexity"].signature
    assert scores["bits_per_byte"].score == pytest.approx(4 * math.log2(len(WORDS)) / 5)


def test_mistakes_with_a_transformer_are_named(uniform_gpt2):
    with pytest.raises(ValueError, match="window"):
        tg.perplexity("a cat", model=uniform_gpt2, windw=8)
    with pytest.raises(ValueError, match="no segments"):
        tg.perplexity([], model=uniform_gpt2)
    with pytest.raises(ValueError, match="must be one of bert"):
        tg.bertscore("a", "a", model=uniform_gpt2)


def test_bertscore_is_the_same_through_every_door(bert):
    score = tg.bertscore(HYPS, REFS, per_segment=True, **bert)
    assert 0 < score.score < 1
    assert score.details["f1"] == score.score
    assert tg.bertscore(HYPS[1], REFS[1], threads=1, **bert).score == score.per_segment[1]
    assert list(tg.pairwise("bertscore", HYPS, REFS, **bert).diagonal()) == list(score.per_segment)
    three = tg.bertscore(HYPS, REFS, measures=["precision", "recall", "f1"], **bert)
    assert three["bertscore_recall"].score == score.details["recall"]

    scorer = tg.Scorer("bertscore", **bert)
    scorer.update(HYPS[:1], REFS[:1])
    tg.release_models()
    scorer = pickle.loads(pickle.dumps(scorer))
    scorer.update(HYPS[1:], REFS[1:])
    assert scorer.result().score == score.score


@pytest.mark.filterwarnings("ignore:on fewer than 50 segments")
def test_only_the_system_under_test_may_differ_in_a_comparison(bert, tmp_path_factory):
    other = shutil.copytree(bert["model"], tmp_path_factory.mktemp("other"), dirs_exist_ok=True)
    config = json.loads((other / "config.json").read_text())
    (other / "config.json").write_text(json.dumps(config | {"layer_norm_eps": 0.1}))
    baseline = tg.bertscore(HYPS, REFS, ci=True, **bert)
    with pytest.raises(ValueError, match="different signatures"):
        tg.compare(baseline, tg.bertscore(HYPS, REFS, ci=True, model=other, layer=1))


def test_a_table_gives_single_pairs_the_weights_of_all_references(bert, tmp_path):
    table = tmp_path / "idf.json.gz"
    tg.fit("bertscore", REFS, path=table, **bert)
    weighted = tg.bertscore(HYPS, REFS, idf=True, per_segment=True, **bert)
    assert weighted.score != tg.bertscore(HYPS, REFS, **bert).score
    assert tg.bertscore(HYPS[0], REFS[0], table=table, **bert).score == weighted.per_segment[0]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_use_the_model(bert):
    import multiprocessing

    wanted = tg.bertscore(HYPS, REFS, **bert).score

    def check():
        assert tg.bertscore(HYPS, REFS, **bert).score == wanted

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_offline_means_no_download(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    tg.release_models()
    with pytest.raises(ValueError, match=r"bert-base-chinese.*HF_HUB_OFFLINE"):
        tg.bertscore("猫", "猫", lang="zh")


def test_embeddings_serve_scores_matrices_and_pickled_scorers(bert):
    model = bert["model"]
    score = tg.embedding(HYPS, REFS, model=model, per_segment=True)
    matrix = tg.pairwise("embedding", HYPS, REFS, model=model)
    assert [matrix[0][0], matrix[1][1]] == list(score.per_segment)
    assert "|model:xxh3-" in score.signature
    scorer = tg.Scorer("embedding", model=model)
    scorer.update(HYPS, REFS)
    assert pickle.loads(pickle.dumps(scorer)).result().score == score.score


def test_the_stand_ins_for_bert_score(bert, capsys):
    named = {"model_type": str(bert["model"]), "num_layers": 1, "idf": True}
    options = {"preset": "bert-score", "idf": True, "per_segment": True, **bert}
    wanted = [
        pytest.approx(tg.bertscore(HYPS, REFS, measures=[name], **options).per_segment.tolist())
        for name in ("precision", "recall", "f1")
    ]
    assert [scores.tolist() for scores in bert_score.score(HYPS, REFS, **named)] == wanted
    one_by_one = bert_score.score(HYPS, REFS, verbose=True, batch_size=1, **named)
    assert [scores.tolist() for scores in one_by_one] == wanted
    assert "1 of 2 scored" in capsys.readouterr().err
    scorer = bert_score.BERTScorer(idf_sents=REFS, **named)
    assert scorer.score(HYPS[:1], REFS[:1])[2][0] == pytest.approx(wanted[2].expected[0])
    found = evaluate.load("bertscore").compute(predictions=HYPS, references=REFS, **named)
    assert [found["precision"], found["recall"], found["f1"]] == wanted
    with pytest.raises(NotImplementedError, match="CPU"):
        bert_score.score(HYPS, REFS, device="cuda", **named)


def test_consistency_needs_a_model_of_entailment(bert):
    with pytest.raises(ValueError, match="no model of entailment"):
        tg.consistency(HYPS, sources=REFS, model=bert["model"])
