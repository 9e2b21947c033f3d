"""Tables for CIDEr and TF-IDF, and what lies behind the scores of the semantic metrics."""

from __future__ import annotations

from ._docs import documents_options
from ._native import semantic as _native
from ._native.semantic import TfidfModel, fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._metrics.cider import CiderOptions
    from ._metrics.meteor import MeteorOptions
    from ._metrics.tfidf import TfidfOptions
    from ._native import Names, References, Texts

__all__ = ["TfidfModel", "cider_weights", "fit", "meteor_alignments", "tfidf_weights"]


@documents_options("meteor")
def meteor_alignments(
    hyps: Texts, refs: References, *, preset: Names | None = None, **options: Unpack[MeteorOptions]
) -> list[_native.Alignment]:
    """For each segment its METEOR score, its tokens and their links with the best reference."""
    return _native.explain("meteor", hyps, refs, preset, options)


@documents_options("cider")
def cider_weights(
    hyps: Texts, refs: References, *, preset: Names | None = None, **options: Unpack[CiderOptions]
) -> list[_native.Weighing]:
    """For each segment its CIDEr score, and the weight of each n-gram in each of its texts."""
    return _native.explain("cider", hyps, refs, preset, options)


@documents_options("tfidf")
def tfidf_weights(
    hyps: Texts, refs: References, *, preset: Names | None = None, **options: Unpack[TfidfOptions]
) -> list[_native.Weighing]:
    """For each segment its TF-IDF cosine, and the weight of each term in each of its texts."""
    return _native.explain("tfidf", hyps, refs, preset, options)
