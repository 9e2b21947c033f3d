"""What the scorers share."""

from collections.abc import Mapping, Sequence
from typing import Any

import textgauge as tg

Captions = Mapping[Any, Sequence[str]]


def score(metric: str, gts: Captions, res: Captions, **options: Any) -> list[tg.Score]:
    """The metric's scores, each with those of the images in the order of `gts`."""
    if strays := gts.keys() ^ res.keys():
        raise ValueError(f"image {next(iter(strays))!r} is in only one of gts and res")
    for image, captions in res.items():
        if isinstance(captions, str) or len(captions) != 1:
            raise ValueError(f"res[{image!r}] must be a list of one caption")
    hyps = [res[image][0] for image in gts]
    options = {"preset": "coco", **options}
    return list(tg.score(hyps, list(gts.values()), metric, per_segment=True, **options).values())
