"""What lies behind the score of `answer`."""

from __future__ import annotations

from ._docs import documents_options
from ._native.semantic import explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from typing_extensions import Unpack

    from ._metrics.answer import AnswerOptions
    from ._native import Hypotheses, References

    class Judgement(TypedDict):
        verdict: Literal["right", "wrong", "no-answer", "hedged", "unparsed"]
        extracted: str | None
        expected: str
        kind: Literal["number", "math", "choice", "text"]


__all__ = ["answer_verdicts"]


@documents_options("answer")
def answer_verdicts(
    hyps: Hypotheses, refs: References, **options: Unpack[AnswerOptions]
) -> list[Judgement]:
    """For each response its verdict, and the answer that was taken from each side.

    The samples of one problem follow each other in the list.

    >>> answer_verdicts("So she makes $18.00 a day.", "#### 18")
    [{'verdict': 'right', 'extracted': '$18.00', 'expected': '18', 'kind': 'number'}]
    """
    return explain("answer", hyps, refs, None, options)
