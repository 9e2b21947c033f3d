"""evaluate's objects, which collect predictions and then score them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._stand_in import StandIn

Rows = Iterable[Any]


def _plain(value: Any) -> Any:
    """An array, a tensor or one of their items as Python's own values."""
    return value.tolist() if hasattr(value, "tolist") else value


def _rows(name: str, given: Rows | None) -> list[Any]:
    if given is None or isinstance(given, str):
        raise ValueError(f"{name} must be a list with an item for each example")
    return [_plain(row) for row in _plain(given)]


def _seed_of_numpy() -> int:
    """As in evaluate, the next word in the state of NumPy's global generator. It draws nothing."""
    state: Any = np.random.get_state(legacy=False)["state"]
    return int(state["key"][state["pos"] % len(state["key"])])


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seeds NumPy's global generator, and afterwards leaves it as it was."""
    state = np.random.get_state()
    np.random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(state)


class EvaluationModule(StandIn):
    """One metric. It keeps what is added in memory, until `compute` scores and forgets it.

    ROUGE's figures are medians of resamples, which each `compute` draws from the same `seed`.
    """

    _ATTRIBUTES = ("seed", "_name", "_function", "_predictions", "_references")

    def __init__(self, name: str, function: Callable[..., Any], seed: int | None = None) -> None:
        self.seed = _seed_of_numpy() if seed is None else seed
        self._name = name
        self._function = function
        self._predictions: list[Any] = []
        self._references: list[Any] = []

    @property
    def name(self) -> str:
        """What `combine` puts before its keys."""
        return self._name

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Adds one example."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Rows | None = None, references: Rows | None = None) -> None:
        """Adds some examples."""
        predicted = _rows("predictions", predictions)
        expected = _rows("references", references)
        if len(predicted) != len(expected):
            raise ValueError(
                f"there are {len(predicted)} predictions but {len(expected)} references"
            )
        self._predictions += predicted
        self._references += expected

    def compute(
        self, *, predictions: Rows | None = None, references: Rows | None = None, **options: Any
    ) -> Any:
        """Scores what was added, together with these examples."""
        if predictions is not None or references is not None:
            self.add_batch(predictions=predictions, references=references)
        if not self._predictions:
            raise ValueError("there is nothing to score; give predictions and references")
        examples = (self._predictions, self._references)
        self._predictions = []
        self._references = []
        with _seeded(self.seed):
            return self._function(*examples, **options)

    def __len__(self) -> int:
        return len(self._predictions)

    def __repr__(self) -> str:
        return f"<EvaluationModule {self.name}, examples={len(self)}>"


class CombinedEvaluations(StandIn):
    """Several metrics of the same examples. A key that two of them give gets its metric's name."""

    _ATTRIBUTES = ("evaluation_modules", "evaluation_module_names", "force_prefix")

    def __init__(
        self, modules: Sequence[EvaluationModule], names: Sequence[str], force_prefix: bool
    ) -> None:
        self.evaluation_modules = modules
        self.evaluation_module_names = names
        self.force_prefix = force_prefix

    def add(self, prediction: Any = None, reference: Any = None) -> None:
        """Adds one example."""
        self.add_batch([prediction], [reference])

    def add_batch(self, predictions: Rows | None = None, references: Rows | None = None) -> None:
        """Adds some examples."""
        predicted = _rows("predictions", predictions)
        expected = _rows("references", references)
        for module in self.evaluation_modules:
            module.add_batch(predictions=predicted, references=expected)

    def compute(
        self, predictions: Rows | None = None, references: Rows | None = None, **options: Any
    ) -> dict[str, Any]:
        """The results of all metrics in one dict. Each of them gets all the options."""
        if predictions is not None or references is not None:
            self.add_batch(predictions, references)
        results = []
        for module in self.evaluation_modules:
            result = module.compute(**options)
            results.append(result if isinstance(result, dict) else {module.name: result})
        uses = Counter(key for result in results for key in result)
        return {
            f"{prefix}_{key}" if self.force_prefix or uses[key] > 1 else key: value
            for prefix, result in zip(self._prefixes(), results, strict=True)
            for key, value in result.items()
        }

    def _prefixes(self) -> list[str]:
        """The names, with a number after each one that repeats."""
        names = self.evaluation_module_names
        return [
            f"{name}_{names[:at].count(name)}" if names.count(name) > 1 else name
            for at, name in enumerate(names)
        ]
