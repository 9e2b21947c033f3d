"""pycocoevalcap's CIDEr, which is CIDEr-D."""

import numpy as np
from numpy.typing import NDArray

from ..._stand_in import StandIn
from .._captions import Captions, score


class Cider(StandIn):
    """CIDEr-D. As in that package, `test` and `refs` are not used."""

    _ATTRIBUTES = ("_sigma",)

    def __init__(
        self, test: object = None, refs: object = None, n: int = 4, sigma: float = 6.0
    ) -> None:
        if n != 4:
            raise NotImplementedError("that package is right only for n=4; see textgauge.cider")
        self._sigma = sigma

    def compute_score(self, gts: Captions, res: Captions) -> tuple[float, NDArray[np.float64]]:
        """The mean, and the images' scores."""
        [found] = score("cider", gts, res, tokenize="whitespace", sigma=self._sigma)
        return found.score, found.per_segment

    def method(self) -> str:
        """The metric's name."""
        return "CIDEr"
