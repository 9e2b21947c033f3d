"""textgauge.compat against the packages that it stands in for.

The tests of public corpora need TEXTGAUGE_CORPORA, and those of COCO's tokenizer and METEOR Java.
"""

import dataclasses
import importlib
import json
import os
import pickle
import random
from pathlib import Path

import jiwer
import numpy as np
import pytest
import sacrebleu
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer
from rouge_score import rouge_scorer, scoring, tokenizers

from textgauge.compat import jiwer as our_jiwer
from textgauge.compat import pycocoevalcap as our_coco
from textgauge.compat import sacrebleu as our_sacrebleu
from textgauge.compat.rouge_score import rouge_scorer as our_rouge_scorer

pytestmark = pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")

WORDS = ["the", "The", "cat", "cats", "sat", "running", "dog's", "3", "1,000.5", "5-6", "U.S."]
MARKS = [*".,-!?()\"'$%/_<“”…。，？", "...", "&amp;", "&quot;", "<skipped>", "-\n"]
SCRIPTS = [
    "渡轮",
    "离港",
    "ひらがな",
    "ΟΔΟΣ",
    "İz",
    "паром",
    "हिन्दी",
    "ไทย",
    "e\u0301",
    "é",
    "😀",
    "𠮷",
]
SPACES = ["", "", "  ", "\t", "\n", "\r", "\x0c", "\x1c", "\x85", "\xa0", "\u200b", "\u3000"]


def odd_texts(count=250):
    """Hypotheses and two sets of references, which share many words."""
    rng = random.Random(1)

    def piece():
        word = rng.choice(rng.choice([WORDS, WORDS, MARKS, SCRIPTS]))
        return word + rng.choice([" ", rng.choice(SPACES)])

    def variant(pieces):
        kept = [p if rng.random() < 0.8 else piece() for p in pieces if rng.random() < 0.9]
        return rng.choice(SPACES[:4]) + "".join(kept)

    bases = [[piece() for _ in range(rng.randrange(14))] for _ in range(count)]
    hyps, *sets = ([variant(base) for base in bases] for _ in range(3))
    return hyps, sets


def read(name):
    if "TEXTGAUGE_CORPORA" not in os.environ:
        pytest.skip("TEXTGAUGE_CORPORA is not set")
    return (Path(os.environ["TEXTGAUGE_CORPORA"]) / name).read_bytes().decode()


def lines(name):
    return read(name).removesuffix("\n").split("\n")


def translations(corpus, count=None):
    if corpus == "odd":
        return odd_texts()
    hyps, *sets = (lines(f"mt/wmt22.{corpus}.{part}.txt") for part in ("Online-B", "refA", "refB"))
    return hyps[:count], [texts[:count] for texts in sets]


def close(values):
    return pytest.approx(values, rel=1e-9, abs=1e-12)


def assert_same_score(ours, theirs):
    for field, value in vars(theirs).items():
        if not field.startswith("_"):
            assert getattr(ours, field) == (value if isinstance(value, str) else close(value)), (
                field
            )


SACREBLEU_CASES = [
    *(("bleu", corpus, {}) for corpus in ("odd", "en-de")),
    *(("bleu", "odd", {"tokenize": name}) for name in ("none", "intl", "zh", "char")),
    *(("bleu", "odd", {"smooth_method": name}) for name in ("none", "floor", "add-k")),
    ("bleu", "odd", {"lowercase": True, "smooth_method": "add-k", "smooth_value": 0.5}),
    ("bleu", "odd", {"use_effective_order": False, "smooth_value": 3}),
    ("bleu", "en-zh", {"tokenize": "zh"}),
    *(("chrf", corpus, {"word_order": 2}) for corpus in ("odd", "en-de", "en-zh")),
    ("chrf", "odd", {"char_order": 3, "beta": 1, "remove_whitespace": False}),
    ("chrf", "odd", {"eps_smoothing": True}),
    *(("ter", corpus, {}) for corpus in ("odd", "en-de")),
    ("ter", "odd", {"normalized": True, "case_sensitive": True}),
    ("ter", "odd", {"normalized": True, "no_punct": True, "asian_support": True}),
]


@pytest.mark.parametrize(("metric", "corpus", "options"), SACREBLEU_CASES, ids=str)
def test_sacrebleu_functions(metric, corpus, options):
    hyps, sets = translations(corpus, 300 if metric == "ter" else None)
    ours, theirs = (getattr(tool, f"corpus_{metric}") for tool in (our_sacrebleu, sacrebleu))
    found, wanted = ours(hyps, sets, **options), theirs(hyps, sets, **options)
    assert_same_score(found, wanted)
    assert str(found) == str(wanted)

    ours, theirs = (getattr(tool, f"sentence_{metric}") for tool in (our_sacrebleu, sacrebleu))
    for hyp, *refs in zip(hyps[:100], *sets, strict=False):
        assert_same_score(ours(hyp, refs, **options), theirs(hyp, refs, **options))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("BLEU", {"trg_lang": "zh", "max_ngram_order": 3}),
        ("CHRF", {"lowercase": True}),
        ("TER", {}),
    ],
)
def test_sacrebleu_classes_keep_references_and_skip_missing_ones(name, options):
    hyps, (first, second) = odd_texts(60)
    sets = [first, [None if at % 3 else text for at, text in enumerate(second)]]
    ours, theirs = (
        getattr(t, name)(references=sets, **options) for t in (our_sacrebleu, sacrebleu)
    )
    assert_same_score(ours.corpus_score(hyps, None), theirs.corpus_score(hyps, None))
    assert "nrefs:var" in ours.get_signature().format()
    assert_same_score(ours.sentence_score("a b", ["a b"]), theirs.sentence_score("a b", ["a b"]))


@pytest.mark.parametrize("smoothing", ["none", "floor", "add-k", "exp"])
def test_bleu_from_counts(smoothing):
    counts, totals = [9, 4, 1, 0], [12, 10, 8, 6]
    found = our_sacrebleu.BLEU.compute_bleu(np.array(counts, float), totals, 12, 15, smoothing)
    wanted = sacrebleu.BLEU.compute_bleu(counts, totals, 12, 15, smoothing)
    assert_same_score(pickle.loads(pickle.dumps(found)), wanted)


@pytest.mark.parametrize("name", ["none", "13a", "intl", "zh", "char", "ja-mecab", "ko-mecab"])
def test_sacrebleu_tokenizers(name):
    ours, theirs = (tool.BLEU(tokenize=name).tokenizer for tool in (our_sacrebleu, sacrebleu))
    module = importlib.import_module(f"textgauge.compat.{type(theirs).__module__}")
    assert type(ours) is getattr(module, type(theirs).__name__)
    for text in map(str.rstrip, odd_texts(60)[0]):
        assert ours(text).split() == theirs(text).split()
    assert ours("It's 3.5€, 他说。") == theirs("It's 3.5€, 他说。")


class Characters:
    def tokenize(self, text):
        return list(text)


@pytest.mark.parametrize("corpus", ["odd", "cnndm-simcls-3000", "dialogsum-bart-3refs"])
@pytest.mark.parametrize("options", [{}, {"use_stemmer": True}, {"tokenizer": Characters()}])
def test_rouge_scorer(corpus, options):
    if corpus == "odd":
        hyps, sets = odd_texts()
        items = [{"hyp": hyp, "refs": refs} for hyp, *refs in zip(hyps, *sets, strict=True)]
    else:
        count = 3 if "tokenizer" in options else 120
        items = map(json.loads, lines(f"summarization/{corpus}.jsonl")[:count])
    types = ["rougeLsum", "rouge1", "rouge3", "rougeL"]
    ours, theirs = (tool.RougeScorer(types, **options) for tool in (our_rouge_scorer, rouge_scorer))
    for item in items:
        for method, targets in [("score", item["refs"][0]), ("score_multi", item["refs"])]:
            found, wanted = (getattr(tool, method)(targets, item["hyp"]) for tool in (ours, theirs))
            assert list(found.items()) == [(kind, close(wanted[kind])) for kind in types]


@pytest.mark.parametrize("stem", [False, True])
def test_rouge_tokenizer(stem):
    ours, theirs = (
        tool.DefaultTokenizer(stem) for tool in (our_rouge_scorer.tokenizers, tokenizers)
    )
    for text in odd_texts()[0]:
        assert ours.tokenize(text) == theirs.tokenize(text)


def test_rouge_aggregator_draws_the_same_resamples():
    hyps, (refs, _) = odd_texts(40)
    scorer = our_rouge_scorer.RougeScorer(["rouge1", "rougeL"])

    def intervals(tool):
        aggregator = tool.BootstrapAggregator(confidence_interval=0.9, n_samples=200)
        for pair in zip(refs, hyps, strict=True):
            aggregator.add_scores(scorer.score(*pair))
        np.random.seed(1)
        return np.array(list(aggregator.aggregate().values()))

    assert intervals(our_rouge_scorer.scoring) == close(intervals(scoring))


@pytest.mark.parametrize(
    "name", sorted(set(jiwer.transforms.__all__) - {"AbstractTransform", "Compose"})
)
def test_jiwer_transforms(name):
    arguments = {
        "RemoveSpecificWords": [["cat", "U.S"]],
        "SubstituteWords": [{"cat": "dog", "dog": "fox"}],
        "SubstituteRegexes": [{r"(\d)-": r"\1 to "}],
    }.get(name, [])
    texts = [*odd_texts()[0], "I won't [laugh] say she'll've <unk> can't"]
    ours, theirs = (getattr(tool, name)(*arguments) for tool in (our_jiwer, jiwer))
    for given in (texts, texts[-1], []):
        assert ours(given) == theirs(given)


@pytest.mark.parametrize("transform", jiwer.transformations.__all__)
def test_jiwer_alignments_and_their_displays(transform):
    hyps, (refs, _) = odd_texts(100)
    metric = transform[:3]

    def outcomes(tool):
        given = (refs, hyps, *[getattr(tool, transform)] * 2)
        output = (tool.process_words if metric == "wer" else tool.process_characters)(*given)
        return [
            dataclasses.asdict(output),
            getattr(tool, metric)(*given),
            tool.visualize_alignment(output),
            tool.visualize_alignment(output, False, False, line_width=20),
            tool.collect_error_counts(output),
            tool.visualize_error_counts(output, top_k=5),
        ]

    assert outcomes(our_jiwer) == outcomes(jiwer)


@pytest.mark.parametrize("corpus", ["odd", "librispeech", "aishell"])
@pytest.mark.parametrize("name", ["wer", "cer", "mer", "wil", "wip"])
def test_jiwer(corpus, name):
    if corpus == "odd":
        hyps, (refs, _) = odd_texts()
    elif corpus == "aishell":
        hyps, refs = (lines(f"edit/aishell1.{side}.txt")[:2000] for side in ("hyp", "ref"))
    else:
        hyps, refs = (
            lines(f"edit/librispeech_test_clean.{side}.txt") for side in ("rnnt.hyp", "ref")
        )
    ours, theirs = getattr(our_jiwer, name), getattr(jiwer, name)
    assert ours(reference=refs, hypothesis=hyps) == close(theirs(refs, hyps))
    for pair in [*zip(refs[:250], hyps, strict=False), ("", ""), ("", "a b"), ("a", "")]:
        assert ours(*pair) == close(theirs(*pair)), pair


def annotations(name):
    content = json.loads(read(f"captions/{name}.json"))
    by_image = {}
    for annotation in content["annotations"] if isinstance(content, dict) else content:
        by_image.setdefault(annotation["image_id"], []).append(annotation)
    return by_image


def captions(corpus):
    if corpus == "odd":
        hyps, sets = odd_texts()
        refs = [list(texts) for texts in zip(*sets, strict=True)]
        return dict(enumerate(refs)), {at: [hyp] for at, hyp in reversed(list(enumerate(hyps)))}
    tokenizer = our_coco.PTBTokenizer()
    return (tokenizer.tokenize(annotations(f"coco500_{name}")) for name in ("refs5", "vinvl_large"))


@pytest.mark.parametrize("corpus", ["odd", "coco"])
@pytest.mark.parametrize(
    ("scorer", "options"),
    [(Bleu, {}), (Bleu, {"n": 2}), (Rouge, {}), (Cider, {}), (Cider, {"sigma": 3})],
)
def test_coco_scorers(corpus, scorer, options):
    gts, res = captions(corpus)
    ours, theirs = getattr(our_coco, scorer.__name__)(**options), scorer(**options)
    (total, each), (wanted_total, wanted_each) = (s.compute_score(gts, res) for s in (ours, theirs))
    assert (ours.method(), type(each)) == (theirs.method(), type(wanted_each))
    assert total == close(wanted_total)
    assert list(each) == [close(scores) for scores in wanted_each]


def test_coco_meteor():
    ours, theirs = our_coco.Meteor(), Meteor()
    gts, res = captions("coco")
    # The package writes one line to the jar for each image, so a text cannot hold a line break.
    hyps, (refs, _) = odd_texts()
    for at, pair in enumerate(zip(hyps, refs, strict=True)):
        res[f"odd {at}"], gts[f"odd {at}"] = ([" ".join(text.split()) or "."] for text in pair)
    found, wanted = ours.compute_score(gts, res), theirs.compute_score(gts, res)
    assert found == (close(wanted[0]), close(wanted[1]))


def test_coco_tokenizer():
    by_image = annotations("coco500_refs5")
    by_image["odd"] = [{"caption": text} for text in ["", "...", "1 1/2 dogs'\n(AT&T)", "end"]]
    assert our_coco.PTBTokenizer().tokenize(by_image) == PTBTokenizer().tokenize(by_image)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: our_sacrebleu.BLEU(tokenize="jieba"), ValueError, "jieba"),
        (lambda: our_sacrebleu.BLEU(smooth_method="tiny"), ValueError, "smooth_method"),
        (lambda: our_sacrebleu.get_source_file("wmt22", "en-de"), NotImplementedError, "--echo"),
        (lambda: our_sacrebleu.BLEU.compute_bleu([1.5] * 4, [2] * 4, 2, 2), ValueError, "whole"),
        (lambda: our_sacrebleu.BLEU.compute_bleu([1], [2], 2, 2), ValueError, "4 counts"),
        (lambda: our_sacrebleu.corpus_bleu(["a", "b"], [["a"]]), ValueError, "2"),
        (lambda: our_sacrebleu.corpus_bleu(["a", "b"], ["ab"]), TypeError, "list"),
        (lambda: our_sacrebleu.sentence_bleu("a", "a"), TypeError, "list"),
        (
            lambda: our_rouge_scorer.RougeScorer(["rouge1"], split_summaries=True),
            NotImplementedError,
            "split",
        ),
        (lambda: our_jiwer.wer("a", "a", our_jiwer.Strip()), ValueError, "list of tokens"),
        (lambda: our_jiwer.wer(["a", "b"], ["a"]), ValueError, "contiguous"),
        (lambda: our_coco.Bleu().compute_score({1: ["a"]}, {2: ["a"]}), ValueError, "only one"),
        (lambda: our_coco.Rouge().compute_score({1: ["a"]}, {1: "a"}), ValueError, "list of one"),
    ],
)
def test_what_is_lacking_or_mistaken_raises(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("BLEU", "lowercase", True),
        ("BLEU", "smooth_method", "add-k"),
        ("BLEU", "max_ngram_order", 2),
        ("BLEU", "effective_order", True),
        ("CHRF", "lowercase", True),
        ("CHRF", "beta", 1),
        ("CHRF", "whitespace", True),
    ],
)
def test_an_attribute_that_is_set_later_takes_effect(kind, name, value):
    ours, theirs = getattr(our_sacrebleu, kind)(), getattr(sacrebleu, kind)()
    hyp = "THE ferry left" if name == "effective_order" else "THE ferry left at one"
    texts = [hyp], [["the ferry left at noon"]]
    before = ours.corpus_score(*texts).score
    for metric in (ours, theirs):
        setattr(metric, name, value)
    assert getattr(ours, name) == value
    assert ours.corpus_score(*texts).score == pytest.approx(theirs.corpus_score(*texts).score)
    assert ours.corpus_score(*texts).score != before


def test_force_silences_the_warning_about_tokenized_text(recwarn):
    texts = ["it left ."] * 100
    our_sacrebleu.corpus_bleu(texts, [texts], force=True)
    assert not [it for it in recwarn if "tokenized" in str(it.message)]
    with pytest.warns(UserWarning, match="seem to be tokenized"):
        our_sacrebleu.corpus_bleu(texts, [texts])


def test_an_attribute_that_would_do_nothing_is_refused():
    for stand_in, name in [
        (our_sacrebleu.BLEU(), "tokenizer"),
        (our_sacrebleu.TER(), "lowercase"),
        (our_rouge_scorer.RougeScorer(["rouge1"]), "use_stemmer"),
        (our_coco.Bleu(), "n"),
        (our_coco.Cider(), "_n"),
        (our_coco.Rouge(), "alpha"),
        (our_coco.Meteor("."), "meteor_cmd"),
        (our_coco.PTBTokenizer(), "lowercase"),
    ]:
        with pytest.raises(AttributeError, match="would do nothing"):
            setattr(stand_in, name, 2)

    class Named(our_sacrebleu.BLEU):
        pass

    metric = Named()
    metric.title = "mine"
    assert metric.title == "mine"
