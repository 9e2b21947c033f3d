"""pycocoevalcap's ROUGE-L."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..._stand_in import StandIn
from .._captions import Captions, score


class Rouge(StandIn):
    """ROUGE-L from the best precision and the best recall."""

    _ATTRIBUTES = ("beta",)

    def __init__(self) -> None:
        self.beta = 1.2

    def compute_score(self, gts: Captions, res: Captions) -> tuple[float, NDArray[np.float64]]:
        """The mean, and the images' scores."""
        [found] = score(
            "rouge", gts, res, tokenize="whitespace", single_spaces=True, beta=self.beta
        )
        return found.score, found.per_segment

    def calc_score(self, candidate: Sequence[str], refs: Sequence[str]) -> float:
        """The score of a list of one caption."""
        return self.compute_score({0: refs}, {0: candidate})[0]

    def method(self) -> str:
        """The metric's name."""
        return "Rouge"
