"""Times one tool on normalising and scoring transcripts: worker.py TOOL HYP REF WHISPER_FOLDER"""

import sys
from importlib import import_module

from timing import report

import textgauge as tg

tool, hyp_file, ref_file, whisper_folder = sys.argv[1:]
corpus = tg.read(hyp_file, ref_file, format="kaldi")
hyps = corpus.hypotheses
refs = [only for (only,) in corpus.references]


def with_textgauge() -> float:
    return tg.wer(hyps, refs, clean="whisper-english", threads=1).score


if tool == "textgauge":
    report(with_textgauge, lambda rate: [rate])
else:
    # Whisper's normalisers are imported apart from their package, which would import PyTorch.
    sys.path.append(whisper_folder)
    module = "agwer.normalizers" if tool == "agwer" else "normalizers"
    normalize = import_module(module).EnglishTextNormalizer()
    wer = import_module(tool).wer
    report(
        lambda: wer([normalize(ref) for ref in refs], [normalize(hyp) for hyp in hyps]),
        lambda rate: [rate],
    )
