"""The test suites of sacreBLEU and jiwer, run against the stand-ins. docs/compat.md has the counts.

pip fetches each source archive once, into the folder target/.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ARCHIVES = Path(__file__).parents[3] / "target/upstream-sources"

CONFTEST = """
import pytest
from textgauge import compat

compat.install()

@pytest.fixture
def benchmark():
    return lambda function, *arguments: function(*arguments)
"""


def unpacked(package, version, folder):
    archive = ARCHIVES / f"{package}-{version}.tar.gz"
    if not archive.exists():
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", ARCHIVES]
        subprocess.run([*pip, "--no-binary", package, f"{package}=={version}"], check=True)
    shutil.unpack_archive(archive, folder, filter="data")
    return folder / f"{package}-{version}"


@pytest.mark.parametrize(
    ("package", "version", "left_out", "passing"),
    [
        ("sacrebleu", "2.6.0", ["test_api.py", "test_dataset.py", "test_significance.py"], 100),
        ("jiwer", "4.0.0", [], 82),
    ],
)
def test_the_suite_passes(tmp_path, package, version, left_out, passing):
    source = unpacked(package, version, tmp_path)
    (source / "conftest.py").write_text(CONFTEST)
    ignored = [f"--ignore=test/{name}" for name in left_out]
    command = [sys.executable, "-m", "pytest", "--quiet", "--override-ini=addopts=", *ignored]
    ended = subprocess.run(command, cwd=source, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
    assert ended.stdout.splitlines()[-1].startswith(f"{passing} passed")
