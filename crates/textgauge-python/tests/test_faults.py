"""Small inputs that once gave a wrong number or were refused, with the right results."""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import tomllib

CASES = tomllib.loads((Path(__file__).parents[3] / "tests" / "faults.toml").read_text("utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_a_known_misread_gives_the_right_result(name, tmp_path):
    case = CASES[name]
    for file, text in case.get("files", {}).items():
        (tmp_path / file).write_text(text, "utf-8")
    if "python" in case:
        arguments = ["-c", "import textgauge as tg\n" + case["python"]]
    else:
        arguments = ["-m", "textgauge", *shlex.split(case["run"]), "--json"]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    if "refuse" in case and (done.returncode == 2 or "scores" not in case):
        assert done.returncode == 2
        assert case["refuse"].lower() in done.stderr.lower()
        return
    assert done.returncode == 0, done.stderr
    if "scores" in case:
        found = {result["metric"]: result["score"] for result in json.loads(done.stdout)["results"]}
        wanted = case["scores"]
        assert {name: found[name] for name in wanted} == pytest.approx(wanted, abs=1e-4)
