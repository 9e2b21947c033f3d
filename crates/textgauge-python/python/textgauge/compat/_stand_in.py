"""What the stand-ins share."""

from functools import lru_cache
from typing import ClassVar

from textgauge._native.compat import BuiltMetric

# A loop of calls builds each metric once.
built_metric = lru_cache(maxsize=32)(BuiltMetric)


class StandIn:
    """Refuses an attribute that it would never read, since the original might have heeded it."""

    _ATTRIBUTES: ClassVar[tuple[str, ...]] = ()

    def __setattr__(self, name: str, value: object) -> None:
        kind = type(self)
        # A user's subclass may keep attributes of its own.
        is_ours = kind.__module__.startswith(f"{__package__}.")
        if is_ours and name not in self._ATTRIBUTES:
            known = ", ".join(name for name in self._ATTRIBUTES if not name.startswith("_"))
            raise AttributeError(
                f"setting {name!r} on this {kind.__name__} would do nothing; "
                + (f"it heeds {known}, and " if known else "")
                + "any other option must go to the constructor"
            )
        super().__setattr__(name, value)
