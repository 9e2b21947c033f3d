"""Tables for CIDEr and TF-IDF, and what lies behind the scores of the semantic metrics."""

from __future__ import annotations

from ._docs import documents_options
from ._native import semantic as _native
from ._native.semantic import TfidfModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    from typing_extensions import Unpack

    from ._metrics.cider import CiderOptions
    from ._metrics.meteor import MeteorOptions
    from ._metrics.tfidf import TfidfOptions
    from ._native import Names, References, ReferenceSets, Texts

__all__ = ["TfidfModel", "cider_weights", "fit", "meteor_alignments", "tfidf_weights"]


def fit(
    metric: str,
    refs: References | None = None,
    *,
    path: str | PathLike[str],
    reference_sets: ReferenceSets | None = None,
    preset: Names | None = None,
    threads: int | None = None,
    **options: object,
) -> _native.Fitted:
    """Count the n-grams of references once, and save them to `path` for the option `table`.

    A metric with a table can score shards, samples and single segments. Give it the same preset
    and options as here. The result holds the number of documents and terms, and the table's hash.
    """
    return _native.fit(metric, refs, reference_sets, path, preset, threads, options)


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
