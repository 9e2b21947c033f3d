"""pycocoevalcap's tokenizer."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from textgauge._native.semantic import ptb_tokenize

from ..._stand_in import StandIn

Image = TypeVar("Image")


class PTBTokenizer(StandIn):
    """Lower-case Penn Treebank tokens, without most punctuation."""

    def tokenize(
        self, captions_for_image: Mapping[Image, Sequence[Mapping[str, Any]]]
    ) -> dict[Image, list[str]]:
        """For each image that has annotations, the tokenized text of their `caption` fields."""
        return {
            image: ptb_tokenize([annotation["caption"] for annotation in annotations])
            for image, annotations in captions_for_image.items()
            if annotations
        }
