"""pycocoevalcap's METEOR, which is Meteor 1.5."""

from importlib.util import find_spec
from os import PathLike

from ..._stand_in import StandIn
from .._captions import Captions, score


class Meteor(StandIn):
    """Meteor 1.5. `data` is the folder of that tool, by default the one in pycocoevalcap."""

    _ATTRIBUTES = ("_data",)

    def __init__(self, data: str | PathLike[str] | None = None) -> None:
        if data is None:
            package = find_spec("pycocoevalcap")
            if package is None or not package.submodule_search_locations:
                raise FileNotFoundError(
                    "Meteor 1.5 needs its word lists: install pycocoevalcap, or give the folder "
                    "of that package or of the tool as Meteor(data=...)"
                )
            data = next(iter(package.submodule_search_locations))
        self._data = data

    def compute_score(self, gts: Captions, res: Captions) -> tuple[float, list[float]]:
        """The score of the pooled counts, and the images' scores."""
        [found] = score("meteor", gts, res, preset="meteor-1.5", data=self._data)
        return found.score, found.per_segment.tolist()

    def method(self) -> str:
        """The metric's name."""
        return "METEOR"
