"""Times one tool on cutting 300 joined utterances: resegment.py TOOL HYP REF"""

import sys

from timing import report

import textgauge as tg

SEGMENTS = 300

tool, hyp_file, ref_file = sys.argv[1:]
corpus = tg.read(hyp_file, ref_file, format="kaldi")
rows = sorted(zip(corpus.ids, corpus.hypotheses, corpus.references, strict=True))[:SEGMENTS]
hypothesis = " ".join(hyp for _, hyp, _ in rows)
references = [only for _, _, (only,) in rows]


def error_rate(pieces: list[str]) -> list[float]:
    return [tg.wer(pieces, references).score]


if tool == "textgauge":
    report(lambda: tg.resegment(hypothesis, references), error_rate)
else:
    from mweralign import align_texts

    lines = "\n".join(references)
    report(lambda: align_texts(lines, hypothesis), lambda cut: error_rate(cut.split("\n")))
