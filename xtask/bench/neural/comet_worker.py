"""COMET on the start of a WMT test set: TOOL FOLDER THREADS XML SYSTEMS

It times one call after the model is in memory.
"""

import gzip
import sys
from xml.etree import ElementTree

from timing import report

SEGMENTS = 100

tool, folder, threads, path, count = sys.argv[1:]
with gzip.open(path) as file:
    test_set = ElementTree.parse(file)


def side(selector: str) -> list[str]:
    return [segment.text or "" for segment in test_set.iterfind(f".//{selector}//seg")][:SEGMENTS]


sources = side("src")
refs = side("ref")
names = sorted({hyp.attrib["system"] for hyp in test_set.iter("hyp")})[: int(count)]
systems = {name: side(f"hyp[@system='{name}']") for name in names}


def textgauge() -> None:
    import textgauge as tg

    options = {"model": folder, "threads": int(threads), "clean": "none"}

    def call() -> list[float]:
        first, *others = systems.values()
        if not others:
            return [tg.comet(first, refs, sources=sources, **options).score]
        candidates = dict(enumerate(others))
        compared = tg.compare(first, candidates, refs, ["comet"], sources=sources, **options)
        return [scores["comet"].score for _, scores in compared.items()]

    tg.comet("Load", "the", sources="model.", **options)
    report(call, list)


def library() -> None:
    import comet
    import torch

    torch.set_num_threads(int(threads))
    model = comet.load_from_checkpoint(f"{folder}/checkpoints/model.ckpt")
    if len(systems) > 1:
        model.set_embedding_cache()

    def predict(hyps: list[str]) -> float:
        rows = zip(sources, hyps, refs, strict=False)
        samples = [{"src": src, "mt": mt, "ref": ref} for src, mt, ref in rows]
        return model.predict(samples, gpus=0, num_workers=0, progress_bar=False).system_score

    predict(["Load the model."])
    report(lambda: [predict(hyps) for hyps in systems.values()], list)


{"textgauge": textgauge, "comet": library}[tool]()
