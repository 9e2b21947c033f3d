"""seqeval's schemes, which `mode="strict"` takes as classes."""

__all__ = ["BILOU", "IOB1", "IOB2", "IOBES", "IOE1", "IOE2"]


class Scheme:
    """A way to spell entities in tags. textgauge's option has the class's name in lower case."""


class IOB1(Scheme):
    """I is inside, and B parts two entities of one type."""


class IOB2(Scheme):
    """B opens every entity."""


class IOE1(Scheme):
    """I is inside, and E parts two entities of one type."""


class IOE2(Scheme):
    """E ends every entity."""


class IOBES(Scheme):
    """B, I and E spell a long entity, and S one of a single token."""


class BILOU(Scheme):
    """B, I and L spell a long entity, and U one of a single token."""
