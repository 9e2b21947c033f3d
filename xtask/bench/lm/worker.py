"""Times the scoring of many sentences from Python: worker.py TOOL MODEL TEXT"""

import sys

import numpy  # noqa: F401 (its import is not part of the job)
from timing import lines, report

tool, path, text = sys.argv[1:]
sentences = lines(text)

if tool == "textgauge":
    import textgauge as tg

    model = tg.NgramModel.load(path)
    report(lambda: model.score(sentences, threads=2), lambda scores: [scores.sum()])
else:
    import kenlm

    score = kenlm.Model(path).score
    report(lambda: [score(sentence) for sentence in sentences], lambda scores: [sum(scores)])
