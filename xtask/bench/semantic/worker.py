"""Times one tool on one semantic job: worker.py TOOL JOB FILE..."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import fmean

from timing import lines, report

tool, job, *files = sys.argv[1:]
SAMPLES, IMAGES_PER_CALL = 5, 50


def captions(path: str) -> dict[int, list[str]]:
    """The captions of each image in a COCO file of results or annotations."""
    content = json.loads(Path(path).read_bytes())
    by_image: dict[int, list[str]] = {}
    for item in content if isinstance(content, list) else content["annotations"]:
        by_image.setdefault(item["image_id"], []).append(item["caption"])
    return by_image


if job == "rewards":
    *systems, references, training = map(captions, files)
    hyps = [system[image][0] for image in references for system in systems]
    refs = [texts for texts in references.values() for _ in systems]
    step = SAMPLES * IMAGES_PER_CALL
    calls = [(hyps[at : at + step], refs[at : at + step]) for at in range(0, len(hyps), step)]
elif files[0].endswith(".json"):
    results, references = map(captions, files)
    hyps, refs = [texts[0] for texts in results.values()], [references[i] for i in results]
else:
    hyps, *sets = map(lines, files)
    refs = [list(texts) for texts in zip(*sets, strict=True)]


def time_meteor_15(score_first: Callable[[int], float]) -> None:
    """Time the first caption, which includes loading, or else all of them after that."""
    is_loading = job == "meteor-1.5-load"
    if not is_loading:
        score_first(1)
    report(lambda: [score_first(1 if is_loading else len(hyps))], list)


def textgauge() -> None:
    import textgauge as tg

    bare = {"preset": "coco", "tokenize": "whitespace", "threads": 1}
    if job == "rewards":
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "table.json")
            tg.fit("cider", training.values(), path=table, **bare)
            # The peer counts its frequencies before the clock starts, so this loads them before.
            _ = tg.cider("a", "a", table=table, per_segment=True, **bare).per_segment
            report(
                lambda: [
                    tg.cider(*call, table=table, per_segment=True, **bare).per_segment
                    for call in calls
                ],
                lambda found: [reward for rewards in found for reward in rewards],
            )
    elif job.startswith("meteor-1.5"):
        data = next(iter(import_module("pycocoevalcap").__path__))
        time_meteor_15(
            lambda count: (
                (
                    tg.meteor(hyps[:count], refs[:count], preset="meteor-1.5", data=data, threads=1)
                ).score
            )
        )
    elif job == "cider":
        report(lambda: tg.cider(hyps, refs, clean="auto", **bare), lambda found: [found.score])
    elif job == "tfidf":
        report(lambda: tg.tfidf(hyps, refs, preset="sklearn", threads=1), lambda r: [r.score])
    else:
        preset = None if job == "meteor-default" else "nltk"
        report(
            lambda: tg.meteor(hyps, refs, preset=preset, threads=1),
            lambda found: [found.score if job == "meteor" else found.segments],
        )


def dask() -> None:
    """The job is the number of partitions."""
    import dask.bag

    from textgauge.dask import score

    bag = dask.bag.from_sequence(zip(hyps, refs, strict=True), npartitions=int(job))
    report(lambda: score(bag, "cider").compute(scheduler="sync"), lambda found: [found.score])


def line_files() -> None:
    """The job is a new folder, for the hypotheses in 0.txt and the references from 1.txt on."""
    Path(job).mkdir(exist_ok=True)
    for number, texts in enumerate([hyps, *zip(*refs, strict=True)]):
        Path(job, f"{number}.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
    report(list, list)


def nltk() -> None:
    from nltk.translate.meteor_score import meteor_score

    meteor_score([["sofa"]], ["couch"])  # This loads WordNet.
    pairs = [(h.split(), [r.split() for r in texts]) for h, texts in zip(hyps, refs, strict=True)]
    report(lambda: [meteor_score(r, h) for h, r in pairs], lambda found: [fmean(found)])


def pycocoevalcap() -> None:
    from pycocoevalcap.cider.cider import Cider

    truths, found = dict(enumerate(refs)), {at: [text] for at, text in enumerate(hyps)}
    report(lambda: Cider().compute_score(truths, found), lambda scores: scores[:1])


def jar() -> None:
    from pycocoevalcap.meteor.meteor import Meteor

    start = cache(Meteor)
    time_meteor_15(
        lambda count: start().compute_score(
            dict(enumerate(refs[:count])), {at: [text] for at, text in enumerate(hyps[:count])}
        )[0]
    )


def sacreeos() -> None:
    sys.path.append(os.environ["SACREEOS"])
    from sacreeos.metric.cider_d import CiderD

    scorer = CiderD(corpus_refss=list(training.values()))
    report(
        lambda: [scorer.compute(*call)[1] for call in calls],
        lambda found: [reward for rewards in found for reward in rewards],
    )


def scikit_learn() -> None:
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    documents = hyps + [text for texts in refs for text in texts]
    counts = np.array([len(texts) for texts in refs])

    def call() -> list[float]:
        rows = TfidfVectorizer().fit_transform(documents)
        products = rows[np.repeat(np.arange(len(hyps)), counts)].multiply(rows[len(hyps) :])
        cosines = np.asarray(products.sum(axis=1)).ravel()
        return [np.maximum.reduceat(cosines, counts.cumsum() - counts).mean()]

    report(call, list)


TOOLS = {
    "textgauge": textgauge,
    "dask": dask,
    "line-files": line_files,
    "nltk": nltk,
    "pycocoevalcap": pycocoevalcap,
    "jar": jar,
    "sacreeos": sacreeos,
    "scikit-learn": scikit_learn,
}
TOOLS[tool]()
