# Written by `cargo xtask generate`.
from collections.abc import Sequence
from os import PathLike
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

EntitiesOptions = TypedDict("EntitiesOptions", {
    "scheme": Literal["lenient", "iob1", "iob2", "ioe1", "ioe2", "iobes", "bilou"],
    "average": Literal["micro", "macro", "weighted"],
    "types": str | PathLike[str] | Sequence[str | PathLike[str]] | None,
    "zero_division": object | None,
    "suffix": bool,
    "form": Literal["auto", "tags", "lists", "words"],
    "unique": bool,
}, total=False)

def entities(
    gold: Rows,
    pred: Rows,
    *,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    scheme: Literal["lenient", "iob1", "iob2", "ioe1", "ioe2", "iobes", "bilou"] = "lenient",
    average: Literal["micro", "macro", "weighted"] = "micro",
    types: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    zero_division: object | None = None,
    suffix: bool = False,
    form: Literal["auto", "tags", "lists", "words"] = "auto",
    unique: bool = False,
) -> Scores:
    """Precision, recall and F1 of entities, given as tags, spans or strings, or of segmented
    words.

    Args:
        gold: For each sentence its tags, such as B-PER; or its entities, as spans or as strings
            by type; or its words with spaces between. A flat list of tags is one sentence.
        pred: The predictions, in the same form.
        preset: The outside tool to reproduce. Options win over it.
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        scheme: How tags spell entities. Any scheme but lenient is strict, and drops ill-formed
            runs. Default: "lenient".
            "lenient": Any of the schemes, read as conlleval does: a tag that cannot continue an
                entity opens one.
            "iob1": I is inside; B opens an entity that directly follows one of its type.
            "iob2": B opens every entity, and I continues it. Also called BIO.
            "ioe1": I is inside; E ends an entity that directly precedes one of its type.
            "ioe2": E ends every entity, and I comes before it.
            "iobes": B, I and E spell a long entity, and S one of a single token.
            "bilou": B, I and L spell a long entity, and U one of a single token.
        average: How the entity types make one score. Default: "micro".
            "micro": One score from the counts of all types together.
            "macro": The mean over types.
            "weighted": The mean over types, weighted by their numbers of gold entities.
        types: The entity types to report and average, in order. By default, those on either
            side, sorted. Default: None.
        zero_division: What 0/0 counts as: 0, 1, or nan to leave it out of averages. By default
            0, with a warning. Default: None.
        suffix: The letter follows the type, as in PER-B. Default: False.
        form: How the entities are given. Default: "auto".
            "auto": As the first gold rows show. Words are known only in a script without
                spaces, such as Chinese.
            "tags": A tag for each token.
            "lists": JSON: spans with offsets, or strings by type.
            "words": One text with spaces between its words, each of which is an entity.
        unique: Where entities are compared as strings, count each once in a sentence, however
            often it is listed. Default: False.
    """
