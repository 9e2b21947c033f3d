"""Intervals, comparisons, signatures and shards, checked against the program."""

import json
import pickle
import random
import subprocess
import sys

import pytest

import textgauge as tg

RANDOM = random.Random(2)
WORDS = ["the", "a", "ferry", "boat", "leaves", "at", "noon", "pier", "north", "<b>"]
REFS = [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(4, 20))) for _ in range(60)]
GOOD, BAD = (
    [" ".join(w if RANDOM.random() > rate else "x" for w in ref.split()) for ref in REFS]
    for rate in (0.1, 0.4)
)
GROUPS = ["news", "chat", "news"] * 20


def program(*arguments):
    command = [sys.executable, "-m", "textgauge", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(command))


def without_systems(printed):
    return [{key: v for key, v in row.items() if key != "system"} for row in printed["results"]]


@pytest.fixture
def files(tmp_path):
    for name, hyps in {"good": GOOD, "bad": BAD}.items():
        rows = zip(hyps, REFS, GROUPS, strict=True)
        lines = [json.dumps({"hyp": hyp, "ref": ref, "topic": topic}) for hyp, ref, topic in rows]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    return tmp_path / "good.jsonl", tmp_path / "bad.jsonl"


def test_an_interval_is_the_same_by_every_route(files):
    result = tg.bleu(GOOD, REFS, ci=True)
    assert [result.to_dict()] == without_systems(program("bleu", files[0], "--ci"))
    assert result.ci[0] < result.score < result.ci[1]
    assert f"[{result.ci[0]:.4f}, " in repr(result)
    assert tg.analyse(GOOD, REFS, "bleu")["system"]["bleu"].ci == result.ci
    assert tg.bleu(GOOD, REFS).ci is None

    first, second = tg.Scorer("bleu", ci=True), tg.Scorer("bleu", ci=True)
    first.update(GOOD[:7], REFS[:7])
    second.update(GOOD[7:], REFS[7:])
    first.merge(pickle.loads(pickle.dumps(second)))
    assert first.result() == result
    with pytest.raises(ValueError, match="ci=True"):
        first.merge(tg.Scorer("bleu"))


def test_a_comparison_is_the_programs(files):
    report = tg.compare(
        GOOD, BAD, REFS, ["bleu", "wer"], groups=GROUPS, by_length=True, resamples=100
    )
    flags = ["-m", "bleu,wer", "--ci", "--group-by", "topic", "--by-length", "--resamples", 100]
    printed = without_systems(program("compare", *files, *flags))
    assert without_systems(report.to_dict()) == printed
    result = report["candidate"]["wer"]
    for name in "delta", "p_value", "p_holm", "groups", "by_length", "worst":
        assert getattr(result, name) == printed[-1][name]
    assert pickle.loads(pickle.dumps(result)) == result
    assert list(report) == ["baseline", "candidate"]
    assert "candidate" in str(report)


def test_results_compare_as_their_texts_do():
    before, after = (tg.rouge(h, REFS, ci=True, per_segment=True)["rouge1"] for h in (GOOD, BAD))
    report = tg.compare(before, {"bad": after, "same": before}, ids=range(100, 160))
    of_texts = tg.compare(GOOD, BAD, REFS, "rouge")["candidate"]["rouge1"]
    assert list(report["bad"]) == ["rouge1"]
    assert report["bad"]["rouge1"].delta_ci == of_texts.delta_ci
    assert int(report["bad"]["rouge1"].worst[0]["id"]) == int(of_texts.worst[0]["id"]) + 99
    assert report["same"]["rouge1"].p_value == 1


def test_gates_know_which_way_a_metric_points():
    worse = tg.compare(GOOD, BAD, REFS, "wer", resamples=1000)
    better = tg.compare(BAD, GOOD, REFS, "wer")
    assert "significantly worse" in worse.failures(fail_if_worse=True)[0]
    assert better.failures(fail_if_worse=True, wer={"max": 0.2}) == []
    assert len(worse.failures(wer={"max": 0.2, "max_loss": 0.01})) == 2
    for gates, message in [
        ({}, "give fail_if_worse"),
        ({"wer": {"max": 20}}, "percentage"),
        ({"bleu": {"min": 0.1}}, "unknown score"),
        ({"fail_if_worse": True, "alpha": 1e-6}, "could never fail"),
    ]:
        with pytest.raises(ValueError, match=message):
            worse.failures(**gates)


def test_html_shows_segments_as_text(tmp_path):
    tg.compare(GOOD, BAD, REFS, "bleu").save_html(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert r"\u003cb>" in page
    assert "bleu|rev:" in page


def test_what_cannot_be_compared_is_refused():
    kept = tg.bleu(GOOD, REFS, ci=True)
    for call, message in [
        (lambda: tg.compare(GOOD, {"new": BAD[1:]}, REFS), "new has length 59"),
        (lambda: tg.compare(GOOD, {"baseline": BAD}, REFS), "distinct names"),
        (lambda: tg.compare(GOOD, BAD, REFS, groups=GROUPS[1:]), "groups has length 59"),
        (lambda: tg.compare(kept, tg.bleu(BAD, REFS)), "ci=True"),
        (lambda: tg.compare(kept, tg.bleu(BAD, REFS, ci=True, lowercase=True)), "signatures"),
        (lambda: tg.compare(kept, tg.bleu(BAD[1:], REFS[1:], ci=True)), "same segments"),
        (lambda: tg.compare(kept, pickle.loads(pickle.dumps(kept))), "no statistics"),
        (lambda: tg.compare(kept, kept, examples=2), "per_segment=True"),
        (lambda: tg.compare(kept, BAD), "texts for all"),
        (lambda: tg.compare(kept, kept, REFS), "no references"),
        (lambda: tg.distinct(GOOD, ci=True), "intervals"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()


def test_a_signature_reproduces_its_score(tmp_path):
    both = tg.score(GOOD, REFS, ["bleu", "chrf"], preset="sacrebleu", chrf={"word_order": 2})
    assert tg.reproduce([result.signature for result in both.values()], GOOD, REFS) == both
    signature = both["bleu"].signature
    with pytest.raises(ValueError, match="revision"):
        tg.reproduce(signature.replace("|rev:", "|rev:9"), GOOD, REFS)
    with pytest.raises(ValueError, match="nrefs"):
        tg.reproduce(signature, GOOD, reference_sets=[REFS, BAD])

    table = tmp_path / "table.json"
    tg.fit("cider", REFS, path=table)
    cider = tg.cider(GOOD, REFS, table=table)
    assert tg.reproduce(cider.signature, GOOD, REFS, table=table) == cider
    tg.fit("cider", GOOD, path=table)
    for options in {}, {"table": table}:
        with pytest.raises(ValueError, match="hash of a file"):
            tg.reproduce(cider.signature, GOOD, REFS, **options)


def test_shards_merge_here_and_in_the_program(tmp_path, files):
    paths = [tmp_path / f"{name}.json" for name in ("result", "scorer", "program")]
    scorer = tg.Scorer()
    scorer.update(GOOD[20:], REFS[20:])
    tg.save_stats(tg.score(GOOD[:20], REFS[:20]), paths[0])
    tg.save_stats(scorer, paths[1])
    program("score", files[1], "--save-stats", paths[2])
    whole = tg.score(GOOD + BAD, REFS * 2)
    assert tg.merge_stats(paths) == whole
    assert without_systems(program("merge", *paths)) == list(whole.to_dict().values())
    with pytest.raises(ValueError, match="give each shard once"):
        tg.merge_stats([paths[0], paths[0]])
    with pytest.raises(ValueError, match="shards would not agree"):
        tg.save_stats(tg.cider(GOOD, REFS), paths[0])
    with pytest.raises(FileNotFoundError):
        tg.merge_stats([tmp_path / "absent.json"])


@pytest.mark.filterwarnings("ignore:the text is too small")
def test_labels_tags_and_perplexities_compare_through_their_results(tmp_path):
    gold = [at % 2 for at in range(80)]
    right, wrong = ([1 - g if at % n == 0 else g for at, g in enumerate(gold)] for n in (19, 3))
    tags = [["O"], ["B-PER"]]
    model, worse_model = tg.NgramModel.train(REFS, order=2), tg.NgramModel.train(BAD, order=2)
    for better, worse in [
        (tg.classify(gold, pred, ci=True)["f1"] for pred in (right, wrong)),
        (tg.roc_auc(gold, pred, ci=True) for pred in (right, wrong)),
        (
            tg.entities([tags[g] for g in gold], [tags[p] for p in pred], ci=True)["f1"]
            for pred in (right, wrong)
        ),
        (tg.perplexity(logprobs=[[-k - g] for g in gold], ci=True) for k in (1, 2)),
        (tg.perplexity(REFS, model=lm, ci=True) for lm in (model, worse_model)),
    ]:
        assert better.ci[0] < better.score < better.ci[1]
        report = tg.compare(better, worse, resamples=200)
        assert len(report.failures(fail_if_worse=True)) == 1
    tg.analyse(tg.roc_auc(gold, right, ci=True)).save_html(tmp_path / "report.html")
    assert "ROC" in (tmp_path / "report.html").read_text("utf-8")


def test_the_scorers_of_labels_and_log_probabilities_keep_intervals():
    gold, pred = [at % 3 for at in range(60)], [at % 4 % 3 for at in range(60)]
    labels, logprobs = tg.ClassificationScorer(ci=True), tg.PerplexityScorer(ci=True)
    rows = [[-1.0 - label] for label in gold]
    for part in slice(2), slice(2, None):
        labels.update(gold[part], pred[part])
        logprobs.update(rows[part])
        labels, logprobs = pickle.loads(pickle.dumps((labels, logprobs)))
    assert labels.result()["f1"].ci == tg.classify(gold, pred, ci=True)["f1"].ci
    assert logprobs.result()["perplexity"].ci == tg.perplexity(logprobs=rows, ci=True).ci
