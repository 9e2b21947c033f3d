"""What the scorers with an `update` of their own share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._native import Scorer, Scores


class WrappedScorer:
    _scorer: Scorer

    @property
    def segments(self) -> int:
        """How many segments have been added."""
        return self._scorer.segments

    def merge(self, other: WrappedScorer) -> None:
        """Add what `other` has measured. It refuses another metric or other options."""
        self._scorer.merge(other._scorer)

    def result(self) -> Scores:
        """The scores so far, as one call on all batches gives them."""
        scores: Scores = self._scorer.result()
        return scores

    def reset(self) -> None:
        """Forget every segment."""
        self._scorer.reset()
