"""Any text metric as a reward function for reinforcement learning."""

from __future__ import annotations

from ._native import SegmentScorer, rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ._native import Text

__all__ = ["Reward", "reward"]


class Reward:
    """What `reward` returns. It can be pickled, as trainers with worker processes need."""

    __module__ = "textgauge"

    def __init__(
        self,
        metric: str,
        reference: str | None,
        source: str | None,
        name: str | None,
        options: dict[str, Any],
    ) -> None:
        self._arguments = (metric, reference, source, name, options)
        self._scorer = scorer = SegmentScorer(metric, **options)
        if scorer.needs_references and reference is None:
            reference = "reference"
        if scorer.takes_source and source is None:
            source = "source"
        if reference is not None and not scorer.takes_references:
            raise TypeError(f"{metric} takes no references")
        if source is not None and not scorer.takes_source:
            raise TypeError(f"{metric} takes no sources")
        for keyword, column in (("reference", reference), ("source", source)):
            if column is not None and not isinstance(column, str):
                raise TypeError(f"{keyword}= takes the name of a column, and not its values")
        self._reference = reference
        self._source = source
        self._has_scored = False
        # Trainers log each reward under this.
        self.__name__ = name or (scorer.name if scorer.higher_is_better else f"neg_{scorer.name}")

    def __call__(self, /, completions: Iterable[Text], **columns: Any) -> list[float | None]:
        """Each completion's reward, or None where its row has no reference."""
        hyps = rows(completions, "completions")
        refs = _column(columns, "reference", self._reference, len(hyps))
        sources = _column(columns, "source", self._source, len(hyps))
        if refs is not None:
            refs = [_as_references(value) for value in refs]
        scored = [at for at in range(len(hyps)) if refs is None or refs[at] is not None]
        rewards: list[float | None] = [None] * len(hyps)
        if not scored:
            return rewards

        # A doubt about the metric's options would recur at every step, so only the first tells it.
        values = self._scorer.values(
            [hyps[at] for at in scored],
            None if refs is None else [refs[at] for at in scored],
            None if sources is None else [sources[at] for at in scored],
            warns=not self._has_scored,
        )
        self._has_scored = True
        for at, value in zip(scored, values, strict=True):
            if not _is_missing(value):
                rewards[at] = value if self._scorer.higher_is_better else 0.0 - value
        return rewards

    def __reduce__(self) -> tuple[type[Reward], tuple[Any, ...]]:
        return Reward, self._arguments

    def __repr__(self) -> str:
        return f"<Reward {self.__name__}>"


def reward(
    metric: str,
    reference: str | None = None,
    *,
    source: str | None = None,
    score: str | None = None,
    name: str | None = None,
    **options: object,
) -> Reward:
    """A reward function that TRL's GRPOTrainer takes as it is.

    `GRPOTrainer(model, reward_funcs=tg.reward("answer", reference="solution"), ...)`

    The function takes `completions`, as strings or chats, and the data set's columns as keywords.
    It gives each completion's own score, or None where the row has no reference. A score in which
    lower is better, such as WER, is negated.

    Args:
        metric: The name of a text metric.
        reference: The column with each row's reference, or list of them. By default "reference",
            or none for a metric that can do without.
        source: The column with the sources, for a metric that takes them. By default "source".
        score: Which of the metric's scores to use. By default its first.
        name: What the trainer logs the reward as. By default the score's name, or "neg_wer".
        options: The metric's options, and `preset`, `clean` and `threads`.
    """
    return Reward(metric, reference, source, name, {**options, "score": score})


def _column(
    columns: dict[str, Any], keyword: str, name: str | None, length: int
) -> list[Any] | None:
    """The column with the `name` that `reward` was given as `keyword`."""
    if name is None:
        return None
    if name not in columns:
        problem = (
            f"the reward was given no column {name!r}, only {sorted(columns)}; name the right one "
            f"with {keyword}=, and keep the trainer's remove_unused_columns off"
        )
        if name in ("prompt", "completion"):
            problem += f". TRL passes on no column called {name!r}, so copy it to another name"
        raise ValueError(problem)
    values = rows(columns[name], name)
    if len(values) != length:
        raise ValueError(f"{name} has length {len(values)}, but there are {length} completions")
    return values


def _as_references(value: Any) -> Any:
    """A row's references as metrics take them, or None. Data sets store some answers as numbers."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [it for it in map(_as_references, value) if it is not None] or None
    if _is_missing(value):
        return None
    if isinstance(value, float) and value.is_integer():
        # A column of whole numbers turns into floats when one of them is missing.
        value = int(value)
    return str(value) if isinstance(value, int | float) else value


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)
