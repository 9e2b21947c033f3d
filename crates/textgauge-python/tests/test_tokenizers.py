"""MeCab and SentencePiece, against the libraries that sacreBLEU calls."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import ipadic
import pytest
import sacrebleu
import sentencepiece

import textgauge as tg

CORPORA = os.environ.get("TEXTGAUGE_CORPORA")
JAPANESE = [
    "フェリーは20分遅れて港を出た。",
    "すもももももももものうち",
    "令和5年にＡＩ技術が進んだ",
]
KOREAN = ["여객선은 20분 늦게 항구를 떠났다.", "아버지가 방에 들어가신다", "나는 이 책을 읽었다"]
ODD = [*" 　\tÐ😀𠮷ꙮ.!ｶ一〇ーΩя", "  ", "a" * 24, "b" * 25, "c" * 26, "ア" * 30, "1,000", "ㅋㅋ"]


def scrambled(sentences, count):
    """Pieces of the sentences, with odd characters between them."""
    rng = random.Random(0)

    def piece():
        sentence = rng.choice(sentences)
        start = rng.randrange(len(sentence))
        return rng.choice(ODD) if rng.random() < 0.3 else sentence[start:][: rng.randint(1, 9)]

    return sentences + ["".join(piece() for _ in range(rng.randint(0, 8))) for _ in range(count)]


def assert_same_tokens(lines, theirs, **options):
    model = tg.NgramModel.train(lines, order=1, smoothing="witten-bell", **options)
    options.pop("tokenize")
    for line, scored in zip(
        lines, model.token_scores(lines, markers="none", **options), strict=True
    ):
        assert [token[0] for token in scored] == theirs(line).split(), line


@pytest.mark.parametrize(("name", "sentences"), [("ja-mecab", JAPANESE), ("ko-mecab", KOREAN)])
def test_mecab_cuts_as_sacrebleu_does(name, sentences):
    theirs = sacrebleu.BLEU(tokenize=name).tokenizer
    assert_same_tokens(scrambled(sentences, 1500), theirs, tokenize=name)


@pytest.mark.skipif(not CORPORA, reason="needs the public corpora")
def test_japanese_bleu_is_sacrebleus():
    files = [Path(CORPORA, "mt", f"wmt22.en-ja.{name}.txt") for name in ("NT5", "refA")]
    hyps, refs = (file.read_text().splitlines() for file in files)
    assert_same_tokens(hyps + refs, sacrebleu.BLEU(trg_lang="ja").tokenizer, tokenize="ja-mecab")
    score = tg.bleu(hyps, refs, preset="sacrebleu", tokenize="ja-mecab").score
    assert 100 * score == pytest.approx(27.608582678856205, abs=1e-9)


def train_pieces(folder, kind):
    prefix = folder / kind
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(scrambled(JAPANESE + KOREAN, 300)),
        model_prefix=prefix,
        model_type=kind,
        vocab_size=150,
        character_coverage=0.98,
        minloglevel=2,
    )
    return prefix.with_suffix(".model")


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
def test_sentencepiece_gives_the_librarys_pieces(tmp_path, kind):
    file = train_pieces(tmp_path, kind)
    library = sentencepiece.SentencePieceProcessor(str(file))
    lines = scrambled([*JAPANESE, *KOREAN, "The ﬁne ferry, ＡＩ～ café"], 500)
    assert_same_tokens(
        lines,
        lambda line: " ".join(library.encode_as_pieces(line)),
        tokenize="sentencepiece",
        tokenizer_model=file,
    )


def test_sacrebleus_names_find_its_models(tmp_path, monkeypatch):
    monkeypatch.setenv("SACREBLEU", str(tmp_path))
    with pytest.raises(ValueError, match="let sacreBLEU download it"):
        tg.bleu(JAPANESE, JAPANESE, tokenize="flores200")
    file = train_pieces(tmp_path, "bpe")
    (tmp_path / "models").mkdir()
    shutil.copy(file, tmp_path / "models" / "flores200sacrebleuspm")
    hyps = [line[2:] for line in JAPANESE]
    named = tg.bleu(hyps, JAPANESE, tokenize="flores200")
    given = tg.bleu(hyps, JAPANESE, tokenize="sentencepiece", tokenizer_model=file)
    assert 0 < named.score == given.score < 1
    assert "tokenizer_model:xxh3-" in named.signature
    assert str(tmp_path) not in given.signature


@pytest.mark.parametrize("metric", ["bleu", "rouge", "gleu", "distinct", "self_bleu", "nist"])
def test_the_signature_has_the_models_hash(metric):
    [signature] = {s.signature.split("tokenizer_model:")[1][:21] for s in scores_of(metric)}
    assert signature.startswith("xxh3-")


def scores_of(metric):
    refs = None if metric in ("distinct", "self_bleu") else JAPANESE
    return tg.score(JAPANESE, refs, [metric], tokenize="ja-mecab").values()


@pytest.mark.parametrize("metric", ["bleu", "rouge", "gleu"])
def test_statistics_open_without_the_model(tmp_path, metric):
    file = train_pieces(tmp_path, "unigram")
    hyps, refs, saved = (tmp_path / name for name in ("hyp.txt", "ref.txt", "saved.json"))
    hyps.write_text("\n".join(line[2:] for line in JAPANESE))
    refs.write_text("\n".join(JAPANESE))
    cut = ["--tokenize", "sentencepiece", "--tokenizer-model", file]
    scored = run(metric, hyps, "-r", refs, *cut, "--save-stats", saved)
    file.unlink()
    assert run("merge", saved) == scored


def run(*arguments):
    command = [sys.executable, "-m", "textgauge", *arguments, "--json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return [(result["score"], result["signature"]) for result in report["results"]]


def test_a_hash_cuts_no_text():
    for metric in (tg.bleu, tg.rouge):
        with pytest.raises(ValueError, match="only the hash"):
            metric("a", "a", tokenize="sentencepiece", tokenizer_model="xxh3-0123456789abcdef")
    with pytest.raises(ValueError, match="only the hash"):
        tg.NgramModel.train(["a"], tokenize="ja-mecab", tokenizer_model="xxh3-0123456789abcdef")


def test_a_language_model_knows_what_cut_its_text(tmp_path):
    unigram, bpe = (train_pieces(tmp_path, kind) for kind in ("unigram", "bpe"))
    cut = {"tokenize": "sentencepiece", "tokenizer_model": unigram}
    trained = tg.NgramModel.train(JAPANESE, smoothing="witten-bell", **cut)
    trained.save(tmp_path / "model.arpa")
    model = tg.NgramModel.load(tmp_path / "model.arpa")
    with pytest.raises(ValueError, match="must name a SentencePiece model"):
        model.perplexity(JAPANESE)
    with pytest.raises(ValueError, match="was trained with xxh3-"):
        model.perplexity(JAPANESE, tokenizer_model=bpe)


def test_a_model_beside_another_tokenizer_is_refused():
    with pytest.raises(ValueError, match="tokenizer_model"):
        tg.bleu("a", "a", tokenizer_model=ipadic.DICDIR)


@pytest.mark.parametrize("name", ["sys.dic", "unk.dic", "matrix.bin", "char.bin"])
def test_a_cut_off_dictionary_is_refused(tmp_path, name):
    for file in Path(ipadic.DICDIR).iterdir():
        if file.name == name:
            (tmp_path / name).write_bytes(file.read_bytes()[:1000])
        else:
            (tmp_path / file.name).symlink_to(file)
    with pytest.raises(ValueError, match=name):
        tg.bleu("a", "a", tokenize="ja-mecab", tokenizer_model=tmp_path)


def test_a_damaged_sentencepiece_model_is_refused_or_cuts(tmp_path):
    whole = train_pieces(tmp_path, "unigram").read_bytes()
    rng = random.Random(0)
    refused = 0
    for attempt in range(60):
        damaged = bytearray(whole[: rng.choice([len(whole), rng.randrange(len(whole))])])
        for _ in range(5):
            damaged[rng.randrange(min(len(damaged), 3000))] = rng.randrange(256)
        file = tmp_path / f"{attempt}.model"
        file.write_bytes(damaged)
        try:
            tg.bleu(JAPANESE, JAPANESE, tokenize="sentencepiece", tokenizer_model=file)
        except ValueError:
            refused += 1
    assert refused > 20
