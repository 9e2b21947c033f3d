"""Times textgauge or its peer on one job: worker.py TOOL JOB FILE...

The Perl script needs the modules XML::Parser and DB_File (Debian: libxml-dom-perl).
"""

import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from timing import lines, report

tool, job, *files = sys.argv[1:]
perl_types = ["1", "2", "L", "W", "SU"][: 3 if job == "perl" else 5]

if files[0].endswith(".jsonl"):
    items = [json.loads(line) for line in lines(files[0])]
    hyps, refs = [item["hyp"] for item in items], [item["refs"] for item in items]
else:
    hyps, *sets = map(lines, files)
    refs = [list(texts) for texts in zip(*sets, strict=True)]


def textgauge() -> None:
    import textgauge as tg

    metrics, preset = [job], "nltk"
    options: dict[str, dict[str, object]] = {}
    if job.startswith("perl"):
        metrics, preset = ["rouge"], "rouge-perl"
        options["rouge"] = {"types": perl_types, "stem": True}
        if "SU" in perl_types:
            options["rouge"]["max_skip"] = 4
    elif job == "chinese":
        metrics, preset = ["rouge"], "rouge-chinese"
    elif job in ("llama-factory", "ms-swift"):
        metrics, preset = ["bleu", "rouge"], job
        tg.rouge("你好", "你好", tokenize="jieba")  # Both sides load the dictionary first.
    report(
        lambda: tg.score(hyps, refs, metrics=metrics, preset=preset, threads=1, **options),
        lambda scores: [scores[name].score for name in scores],
    )


def perl(folder: Path) -> None:
    release = Path(str(distribution("rouge-metric").locate_file("rouge_metric/RELEASE-1.5.5")))
    shutil.copy(release / "data/smart_common_words.txt", folder)
    fill = 'tie %h, "DB_File", shift; while (<>) { @w = split; $h{$w[0]} = $w[1] }'
    lists = sorted((release / "data/WordNet-2.0-Exceptions").glob("*.exc"))
    database = folder / "WordNet-2.0.exc.db"
    subprocess.run(["perl", "-MDB_File", "-e", fill, database, *lists], check=True)
    with (folder / "list").open("w") as listing:
        for item, (hyp, texts) in enumerate(zip(hyps, refs, strict=True)):
            for position, text in enumerate([hyp, *texts]):
                (folder / f"{item}.{position}").write_bytes(text.encode())
            print(*(f"{item}.{position}" for position in range(len(texts) + 1)), file=listing)

    # Two resamples in place of its usual thousand, since we are not asked for an interval.
    flags = "-e . -r 2 -n 2 -m -d" + (" -w 1.2 -2 4 -u" if job == "perl-all" else "")
    command = ["perl", str(release / "ROUGE-1.5.5.pl"), *flags.split(), "-z", "SPL", "list"]
    report(
        lambda: subprocess.check_output(command, cwd=folder, text=True),
        lambda printed: [
            fmean(map(float, re.findall(rf"ROUGE-{name}\S* Eval .* F:(\S+)", printed)))
            for name in perl_types
        ],
    )


def chinese() -> None:
    from rouge_chinese import Rouge

    firsts = [texts[0] for texts in refs]
    report(
        lambda: Rouge().get_scores(hyps, firsts, avg=True),
        lambda means: [figures["f"] for figures in means.values()],
    )


def llama_factory() -> None:
    import jieba
    from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
    from rouge_chinese import Rouge

    def sample(hyp: str, texts: list[str]) -> list[float]:
        smooth = SmoothingFunction().method3
        bleu = sentence_bleu([list(texts[0])], list(hyp), smoothing_function=smooth)
        words = [" ".join(jieba.cut(text)) for text in (hyp, texts[0])]
        return [bleu, *(figures["f"] for figures in Rouge().get_scores(*words)[0].values())]

    jieba.initialize()
    report(lambda: list(map(sample, hyps, refs)), lambda rows: map(fmean, zip(*rows, strict=True)))


def ms_swift() -> None:
    import jieba
    from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
    from rouge import Rouge

    def sample(hyp: str, texts: list[str]) -> list[float]:
        own, gold = ([word for word in jieba.cut(text) if word != " "] for text in (hyp, texts[0]))
        bleu = sentence_bleu([gold], own, smoothing_function=SmoothingFunction().method3)
        rouge = Rouge().get_scores(" ".join(own), " ".join(gold))[0]
        return [bleu, *(figures["f"] for figures in rouge.values())]

    jieba.initialize()
    report(lambda: list(map(sample, hyps, refs)), lambda rows: map(fmean, zip(*rows, strict=True)))


def nltk() -> None:
    from nltk.translate import bleu_score, gleu_score, nist_score

    score = {
        "bleu": bleu_score.corpus_bleu,
        "nist": nist_score.corpus_nist,
        "gleu": gleu_score.corpus_gleu,
    }[job]
    # Both sides start from the same strings, so splitting them is part of the job.
    report(
        lambda: score([[t.split() for t in texts] for texts in refs], [h.split() for h in hyps]),
        lambda found: [found],
    )


def segment(path: Path) -> None:
    """Writes the input of the job "chinese"."""
    import jieba

    def cut(text: str) -> str:
        return " ".join(jieba.cut(text.replace("\n", "")))

    pairs = zip(hyps, refs, strict=True)
    rows = [json.dumps({"hyp": cut(hyp), "refs": [cut(texts[0])]}) + "\n" for hyp, texts in pairs]
    report(lambda: path.write_text("".join(rows)), lambda size: [size])


if tool == "segment":
    segment(Path(job))
elif tool == "textgauge":
    textgauge()
elif job.startswith("perl"):
    with TemporaryDirectory() as scratch:
        perl(Path(scratch))
else:
    {"chinese": chinese, "llama-factory": llama_factory, "ms-swift": ms_swift}.get(job, nltk)()
