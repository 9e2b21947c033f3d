"""Times opening a binary model and scoring a sentence: opening.py TOOL MODEL TEXT

The memory is what the process holds alone once it has also scored TEXT.
"""

import json
import sys
import time
from pathlib import Path

tool, path, text = sys.argv[1:]

if tool == "textgauge":
    from textgauge import NgramModel

    load = NgramModel.load
else:
    import kenlm

    def load(path):
        config = kenlm.Config()
        config.load_method = kenlm.LoadMethod.LAZY
        return kenlm.Model(path, config)


started = time.perf_counter()
model = load(path)
log10 = model.score("the cat")
seconds = time.perf_counter() - started

with Path(text).open() as lines:
    for line in lines:
        model.score(line)
status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
megabytes = int(status["RssAnon"].removesuffix("kB")) * 1024 / 1e6
print(json.dumps({"seconds": seconds, "result": [log10], "megabytes": megabytes}))
