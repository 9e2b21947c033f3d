"""pycocoevalcap's BLEU."""

from ..._stand_in import StandIn
from .._captions import Captions, score


class Bleu(StandIn):
    """BLEU-1 to BLEU-n."""

    _ATTRIBUTES = ("_n",)

    def __init__(self, n: int = 4) -> None:
        self._n = n

    def compute_score(
        self, gts: Captions, res: Captions, verbose: int = 1
    ) -> tuple[list[float], list[list[float]]]:
        """For each order the corpus score, and the images' scores. It never prints."""
        scores = score("bleu", gts, res, tokenize="whitespace", max_order=self._n)
        return [each.score for each in scores], [each.per_segment.tolist() for each in scores]

    def method(self) -> str:
        """The metric's name."""
        return "Bleu"
