"""The stand-ins for evaluate and seqeval, and `install`."""

import json
import math
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import seqeval.metrics
import seqeval.scheme
from sklearn import metrics as sklearn

from textgauge.compat import evaluate
from textgauge.compat.seqeval import metrics as our_seqeval
from textgauge.compat.seqeval import scheme as our_scheme

pytestmark = pytest.mark.filterwarnings("ignore")

RECORDED = (Path(__file__).parent / "data/evaluate.jsonl").read_text("utf-8").splitlines()


def assert_same(found, wanted):
    if isinstance(wanted, dict):
        assert list(found) == list(wanted)
        for key in wanted:
            assert_same(found[key], wanted[key])
    else:
        assert found == (wanted if isinstance(wanted, str) else pytest.approx(wanted, rel=1e-9))


@pytest.mark.parametrize("case", list(map(json.loads, RECORDED)), ids=lambda case: case["id"])
def test_what_evaluate_gave(case):
    module = evaluate.load(case["module"])
    assert_same(module.compute(**case["arguments"]), case["expected"])

    options = dict(case["arguments"])
    predictions, references = options.pop("predictions"), options.pop("references")
    module.add(prediction=predictions[0], reference=references[0])
    module.add_batch(predictions=predictions[1:], references=references[1:])
    assert_same(module.compute(**options), case["expected"])


def test_bleu_takes_the_shortest_reference_and_smooths_every_order():
    bleu = evaluate.load("bleu")
    references = [["we left", "we left very early today again"]]
    found = bleu.compute(predictions=["we left very early today"], references=references)
    assert (found["bleu"], found["reference_length"], found["length_ratio"]) == (1, 2, 2.5)

    found = bleu.compute(
        predictions=["甲乙"], references=["甲丙丁"], tokenizer=list, max_order=2, smooth=True
    )
    assert found["precisions"] == pytest.approx([2 / 3, 1 / 2])
    assert found["bleu"] == pytest.approx(math.exp(1 - 3 / 2) * math.sqrt(1 / 3))


def test_meteor_sets_the_stop_of_each_sentence_apart():
    texts = {"predictions": ["It left. We stayed."], "references": ["it left . we stayed ."]}
    assert evaluate.load("meteor").compute(**texts) == {"meteor": pytest.approx(1 - 0.5 / 6**3)}


def test_rouge_resamples_from_its_seed_and_leaves_numpy_as_it_was():
    texts = {"predictions": [f"a b {'c ' * n}" for n in range(30)], "references": ["a b d"] * 30}
    np.random.seed(5)
    first, again, other = (evaluate.load("rouge", seed=seed).compute(**texts) for seed in (1, 1, 2))
    assert first == again != other
    assert np.random.random() == np.random.RandomState(5).random()


def test_a_local_script_is_replaced_with_a_warning(tmp_path):
    script = tmp_path / "accuracy.py"
    script.write_text("raise SystemExit")
    with pytest.warns(UserWarning, match="is not run"):
        module = evaluate.load(script, keep_in_memory=True)
    assert module.compute(predictions=[1, 0], references=[1, 1]) == {"accuracy": 0.5}


@pytest.mark.parametrize(
    ("config", "gold", "predicted", "options"),
    [
        (None, [0, 1, 1, 0], [0, 0, 1, 1], {"pos_label": 0, "sample_weight": [3, 1, 2, 1]}),
        (None, [0, 0], [0, 0], {}),
        (None, [0, 1, 2, 2], [0, 2, 2, 1], {"labels": [2, 0], "average": None}),
        ("multilabel", [[0, 1, 1], [1, 1, 0]], [[0, 1, 0], [1, 1, 1]], {"average": "samples"}),
    ],
)
def test_labels_as_in_scikit_learn(config, gold, predicted, options):
    given = {"predictions": np.array(predicted), "references": gold}
    for name in ("precision", "recall", "f1"):
        wanted = getattr(sklearn, f"{name}_score")(gold, predicted, **options)
        assert_same(evaluate.load(name, config).compute(**given, **options), {name: wanted})
    right = sklearn.accuracy_score(gold, predicted, normalize=False)
    assert evaluate.load("accuracy", config).compute(**given, normalize=False) == {
        "accuracy": right
    }


def test_combine_names_the_keys_that_clash():
    both = evaluate.combine(["chrf", "ter", "wer"])
    both.add("a b", "a b")
    found = both.compute(["c"], ["d"])
    assert {"chr_f_score", "ter_score", "num_edits"} < set(found)
    assert found["wer"] == pytest.approx(1 / 3)
    assert evaluate.combine({"dev": "accuracy"}, True).compute([1], [1]) == {"dev_accuracy": 1}


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: evaluate.load("code_eval"), FileNotFoundError, "fetches no code"),
        (lambda: evaluate.load("wer", num_process=2), NotImplementedError, "num_process"),
        (lambda: evaluate.load("wer").compute(), ValueError, "nothing to score"),
        (lambda: evaluate.load("wer").compute(predictions="a", references="a"), ValueError, "list"),
        (lambda: evaluate.combine(["wer"]).compute(["a"], ["a"], stem=True), TypeError, "stem"),
        (lambda: our_seqeval.f1_score([["O"]], [["O"]], mode="exact"), ValueError, "strict"),
        (lambda: our_seqeval.accuracy_score([["O", "O"]], [["O"]]), ValueError, "2 gold tags"),
        (lambda: our_seqeval.accuracy_score([[]], [[]]), ValueError, "no tags"),
    ],
)
def test_what_is_lacking_raises(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(
    ("letters", "scheme", "mode"),
    [("BI", None, None), ("BI", None, "strict"), ("BIES", "IOBES", "strict"), ("IE", "IOE2", None)],
)
def test_seqeval(letters, scheme, mode):
    rng = random.Random(1)
    tags = ["O", *(f"{letter}-{kind}" for letter in letters for kind in ("PER", "organisations"))]
    gold = [rng.choices(tags, k=8) for _ in range(40)]
    predicted = [[rng.choice([tag, tag, rng.choice(tags)]) for tag in row] for row in gold]

    def outcomes(tool, schemes):
        options = {"mode": mode, "scheme": scheme and getattr(schemes, scheme)}
        return {
            "precision": tool.precision_score(gold, predicted, **options),
            "recall": tool.recall_score(gold, predicted, average="weighted", **options),
            "f1": tool.f1_score(gold, predicted, average=None, **options),
            "accuracy": tool.accuracy_score(gold, predicted),
            "tokens": tool.performance_measure(gold, predicted),
            "table": tool.classification_report(gold, predicted, digits=4, **options),
            "rows": tool.classification_report(gold, predicted, output_dict=True, **options),
            "entities": str(tool.sequence_labeling.get_entities(gold)),
        }

    assert_same(outcomes(our_seqeval, our_scheme), outcomes(seqeval.metrics, seqeval.scheme))


MANY_TAGS = [f"case{number}" for number in range(1500)]


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ([MANY_TAGS], [MANY_TAGS[:900] + ["O"] * 600]),
        ([3, 1, 2, 2], [3, 1, 2, 1]),
        (["O", "B-X", "O"], ["O", "O", "B-X"]),
        ([["\u00e9", "O"]], [["e\u0301", "O"]]),
    ],
)
def test_seqeval_counts_tokens_of_any_tags(gold, predicted):
    for name in ("accuracy_score", "performance_measure"):
        wanted = getattr(seqeval.metrics, name)(gold, predicted)
        assert getattr(our_seqeval, name)(gold, predicted) == wanted


def test_install_takes_effect_only_when_called():
    script = """
import sys, warnings
from textgauge import compat
assert "sacrebleu" not in sys.modules
import jiwer
assert jiwer.wer.__module__ == "jiwer.measures"
with warnings.catch_warnings(record=True) as caught:
    compat.install()
    compat.install("jiwer")
assert ["jiwer was imported before" in str(it.message) for it in caught] == [True]
import bert_score, evaluate, jiwer.transforms, rouge_score.scoring, seqeval.scheme
from sacrebleu.metrics.bleu import BLEU
assert BLEU is compat.sacrebleu.BLEU and jiwer is compat.jiwer and evaluate is compat.evaluate
"""
    subprocess.run([sys.executable, "-c", script], check=True)
