"""Times one tool on one classification job: worker.py TOOL JOB ARGUMENT..."""

import sys
import warnings
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import report

tool, job, *arguments = sys.argv[1:]
random = np.random.default_rng(0)
warnings.simplefilter("ignore")
RATIOS = {"precision": "precision", "recall": "recall", "f1": "f1-score"}


def labels(rows: int, classes: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Gold labels, and predictions of which about four in five are right."""
    gold, guess = random.integers(0, classes, (2, rows))
    return gold, np.where(random.random(rows) < 0.8, gold, guess)


def our_report(scores: Any) -> list[float]:
    """Every figure of a full report, which is worked out only when it is read."""
    figures = []
    for name in RATIOS:
        details = scores[name].details
        figures += [*details["per_class"], details["macro"], details["weighted"]]
    return [*figures, *details["support"]]


def their_report(table: dict[str, Any]) -> list[float]:
    classes = [row for name, row in table.items() if name != "accuracy" and " avg" not in name]
    rows = [*classes, table["macro avg"], table["weighted avg"]]
    return [row[key] for key in RATIOS.values() for row in rows] + [c["support"] for c in classes]


def full_report() -> None:
    rows, classes, kind = int(arguments[0]), int(arguments[1]), arguments[2]
    gold: Any
    pred: Any
    gold, pred = labels(rows, classes)
    if kind == "strings":
        # As when they are read from a file, each row has a string object of its own.
        gold, pred = ([f"topic-{label}" for label in side] for side in (gold, pred))
    if tool == "textgauge":
        import textgauge as tg

        def call() -> list[float]:
            return our_report(tg.classify(gold, pred, zero_division=0, threads=1))
    else:
        from sklearn.metrics import classification_report

        def call() -> list[float]:
            table = classification_report(gold, pred, zero_division=0, output_dict=True)
            return their_report(table)

    calls = max(1, (200_000 if tool == "textgauge" else 5_000) // rows)
    report(lambda: deque((call() for _ in range(calls)), 1), lambda last: last[0][:1000], calls)


def binary_matrix() -> None:
    gold, pred = labels(10_000_000, 2)
    if tool == "textgauge":
        import textgauge as tg

        report(lambda: tg.confusion_matrix(gold, pred, threads=1), np.ravel)
    else:
        from rapidstats.metrics import confusion_matrix

        confusion_matrix(gold[:10], pred[:10])
        report(lambda: confusion_matrix(gold, pred), lambda m: [m.tn, m.fp, m.fn, m.tp])


def probabilities() -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    gold, _ = labels(10_000_000, 2)
    return gold, 1 / (1 + np.exp(0.5 - gold - random.normal(size=len(gold))))


def threshold() -> None:
    gold, scores = probabilities()
    if tool == "textgauge":
        import textgauge as tg

        report(lambda: [tg.classify(gold, scores, threshold=0.3, threads=1)["f1"].score], list)
    else:
        from sklearn.metrics import f1_score

        report(lambda: [f1_score(gold, scores >= 0.3)], list)


def brier() -> None:
    gold, scores = probabilities()
    if tool == "textgauge":
        import textgauge as tg

        report(lambda: [tg.brier_score(gold, scores, threads=1).score], list)
    else:
        from sklearn.metrics import brier_score_loss

        report(lambda: [brier_score_loss(gold, scores)], list)


def calibration() -> None:
    gold, scores = probabilities()
    if tool == "textgauge":
        import textgauge as tg

        report(
            lambda: tg.calibration_error(gold, scores, threads=1).details["bins"],
            lambda bins: [row[key] for key in ("accuracy", "confidence") for row in bins],
        )
    else:
        from sklearn.calibration import calibration_curve

        report(lambda: calibration_curve(gold, scores, n_bins=15), np.ravel)


def answers() -> None:
    import textgauge as tg

    names = ["anger", "joy", "optimism", "sadness"]
    gold, pred = ([names[label] for label in side] for side in labels(100_000, len(names)))
    texts = [f"Tweet {at} mostly expresses **{name.title()}**." for at, name in enumerate(pred)]
    report(lambda: our_report(tg.classify(gold, texts, extract=True, threads=1)), list)


def roc_auc() -> None:
    gold, scores = probabilities()
    if tool == "textgauge":
        import textgauge as tg

        report(lambda: [tg.roc_auc(gold, scores, threads=1).score], list)
    else:
        from rapidstats.metrics import roc_auc

        roc_auc(gold[:10], scores[:10])
        report(lambda: [roc_auc(gold, scores)], list)


def entities() -> None:
    text, compared = Path(arguments[0]).read_text(encoding="utf-8") * 10, arguments[1]
    sentences = [[line.split(" ") for line in s.split("\n") if line] for s in text.split("\n\n")]
    gold, pred = ([[token[at] for token in s] for s in sentences if s] for at in (-2, -1))
    if tool == "textgauge":
        import textgauge as tg

        if compared == "scores":
            report(lambda: our_report(tg.entities(gold, pred)), list)
        else:
            report(lambda: our_report(tg.entities(gold, pred, scheme="iob2")), lambda r: r[-6:])
    elif tool == "seqeval":
        from seqeval.metrics import classification_report

        report(lambda: classification_report(gold, pred, output_dict=True), their_report)
    else:
        from rusev_py.rusev_py import classification_report

        report(
            lambda: classification_report(gold, pred, "ReplaceBy0", False, "IOB2"),
            lambda found: [found[name]["support"] for name in sorted(found) if name.islower()],
        )


JOBS = {
    "report": full_report,
    "matrix": binary_matrix,
    "roc_auc": roc_auc,
    "threshold": threshold,
    "brier": brier,
    "calibration": calibration,
    "answers": answers,
    "entities": entities,
}
JOBS[job]()
