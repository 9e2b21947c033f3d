"""What each release saved still opens, and gives what it gave."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import textgauge as tg

RELEASES = Path(__file__).parents[3] / "tests" / "released"


def cases(kind):
    for listing in sorted(RELEASES.glob("*/cases.json")):
        for case in json.loads(listing.read_text("utf-8")):
            if kind in case:
                yield pytest.param(listing.parent, case, id=f"{listing.parent.name} {case[kind]}")


def expected(case):
    # A transformer's last digits depend on the processor's vector instructions.
    runs_a_transformer = case.get("command", "").startswith("bertscore")
    return pytest.approx(case["value"], rel=1e-5 if runs_a_transformer else 1e-12)


@pytest.mark.parametrize(("folder", "case"), list(cases("command")))
def test_a_saved_file_gives_what_it_gave(folder, case):
    if "bertscore" in case["command"] and not hasattr(tg, "bertscore"):
        pytest.skip("built without the cargo feature neural")
    command = [sys.executable, "-m", "textgauge", *case["command"].split(), "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    scores = {result["metric"]: result["score"] for result in json.loads(done.stdout)["results"]}
    assert scores == expected(case)


@pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")
@pytest.mark.parametrize(("folder", "case"), list(cases("pickle")))
def test_a_pickle_gives_what_it_gave(folder, case):
    saved = pickle.loads((folder / case["pickle"]).read_bytes())
    assert eval(case["expression"], {"saved": saved}) == expected(case)


@pytest.mark.filterwarnings("ignore::textgauge.ScoreWarning")
@pytest.mark.parametrize("is_earlier", [True, False])
def test_a_pickled_scorer_may_hold_an_option_that_does_nothing(is_earlier):
    saved = pickle.loads((RELEASES / "0.1.0" / "scorer.pickle").read_bytes())
    if not is_earlier:
        saved = tg.Scorer(["bleu", "rouge"])
        saved.update("we sail at noon", "we sail at dawn")
    unpickle, (version, state) = saved.__reduce__()
    state = json.loads(state)
    state["choice"]["options"]["rouge"] = {"stemmer": "porter"}
    assert unpickle(version, json.dumps(state)).result() == saved.result()
