"""The package in its process: imports, signals, threads, forks and memory."""

import os
import signal
import subprocess
import sys
import textwrap
import time

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

# Work that would take many minutes, in little memory.
ENDLESS = """
import os, signal, threading, textgauge as tg
text = " ".join(map(str, range(2000)))
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
"""


def output_of(*parts):
    code = "\n".join(map(textwrap.dedent, parts))
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60).strip()


def test_importing_and_scoring_load_no_heavy_module():
    code = """
        import __future__, os, sys
        before = set(sys.modules)
        import textgauge
        textgauge.score(["a b"], ["a b"])
        print([name for name in set(sys.modules) - before if not name.startswith("textgauge")])
    """
    assert output_of(code) == "[]"


@posix_only
@pytest.mark.parametrize(
    "call",
    [
        "tg.rouge([text] * 10**6, [text] * 10**6, threads=1)",
        "tg.Scorer('rouge', threads=2).update([text] * 10**6, [text] * 10**6)",
        "tg.pairwise('rouge', [text] * 20, [text] * 10**6, types='rougeL')",
    ],
)
def test_another_thread_runs_during_a_call_and_ctrl_c_stops_it(call):
    code = f"""
        try:
            {call}
        except KeyboardInterrupt:
            print("stopped", tg.bleu("a", "a").score)
    """
    assert output_of(ENDLESS, code) == "stopped 1.0"


@posix_only
@pytest.mark.parametrize("command", ["bleu", "classify"])
def test_ctrl_c_stops_score_files(command, tmp_path):
    code = f"""
        import contextlib, os, signal, threading, textgauge as tg
        path = {str(tmp_path / "endless.jsonl")!r}
        os.mkfifo(path)
        def feed():
            rows = b'{{"prediction": "a", "reference": "b"}}\\n' * 10_000
            with contextlib.suppress(BrokenPipeError), open(path, "wb", 0) as pipe:
                pipe.write(rows)
                os.kill(os.getpid(), signal.SIGINT)
                while True:
                    pipe.write(rows)
        threading.Thread(target=feed, daemon=True).start()
        try:
            tg.score_files({command!r}, path)
        except KeyboardInterrupt:
            print("stopped")
    """
    assert output_of(code) == "stopped"


@posix_only
def test_a_child_forked_after_a_parallel_call_can_score():
    code = """
        import multiprocessing, textgauge as tg
        hyps, refs = ["the ferry leaves at noon"] * 4000, ["a ferry leaves at one"] * 4000
        def score():
            return tg.bleu(hyps, refs, threads=2)
        parent = score()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(score) == parent)
    """
    assert output_of(code) == "True"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_loop_of_calls_does_not_grow_the_process():
    code = """
        import os, textgauge as tg
        def resident_after(calls):
            for n in range(calls):
                tg.chrf(f"Straße {n}", [f"Gasse {n}"], beta=1).details
            with open("/proc/self/statm") as file:
                resident, of_files = map(int, file.read().split()[1:3])
            # Pages of code are loaded as they are first run, and are no leak.
            return (resident - of_files) * os.sysconf("SC_PAGE_SIZE")
        before = resident_after(1000)
        print(resident_after(20_000) - before)
    """
    # The smallest leak, 16 bytes a call, would be 320,000.
    assert int(output_of(code)) < 200_000


def test_the_program_gives_its_exit_code():
    command = [sys.executable, "-m", "textgauge", "bleu", "no-such-file", "-r", "nor-this"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no-such-file" in done.stderr


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_to_the_program_leaves_no_draft(name, tmp_path):
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "textgauge", "lm", "train", "-", "-o", tmp_path / "m.arpa"],
        stdin=subprocess.PIPE,
        # A test run in the background inherits some signals as ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as program:
        while not os.listdir(tmp_path):
            assert program.poll() is None
            time.sleep(0.01)
        program.send_signal(number)
        assert program.wait(timeout=60) == -number
    assert os.listdir(tmp_path) == []
