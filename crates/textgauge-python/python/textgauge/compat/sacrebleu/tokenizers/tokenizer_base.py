"""What sacreBLEU's tokenizers share."""

from typing import ClassVar

from ..._stand_in import StandIn, built_metric


class BaseTokenizer(StandIn):
    """Called with a line, it gives the tokens with spaces between."""

    _NAME: ClassVar[str]

    def signature(self) -> str:
        """The tokenizer's name."""
        return self._NAME

    def __call__(self, line: str) -> str:
        return built_metric("bleu", "sacrebleu", tokenize=self._NAME).spaced(line)
