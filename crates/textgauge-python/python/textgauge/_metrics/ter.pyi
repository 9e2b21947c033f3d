# Written by `cargo xtask generate`.
from typing import Literal
from typing import TypedDict
from .._native import Hypotheses, Names, References, ReferenceSets, Replacements, Rows, Score, Scores, Texts

TerOptions = TypedDict("TerOptions", {
    "tokenize": Literal["mixed", "whitespace"],
    "case_sensitive": bool,
    "normalized": bool,
    "no_punct": bool,
    "join_at_punctuation": bool,
    "asian_support": bool,
    "normalize_references_twice": bool,
    "diagonal_beam": bool,
    "nfc": bool,
    "blank_references": Literal["missing", "empty"],
}, total=False)

def ter(
    hyps: Hypotheses,
    refs: References | None = None,
    *,
    reference_sets: ReferenceSets | None = None,
    clean: Names | None = None,
    replace: Replacements | None = None,
    preset: Names | None = None,
    per_segment: bool = False,
    ci: bool = False,
    clusters: Rows | None = None,
    threads: int | None = None,
    tokenize: Literal["mixed", "whitespace"] = "mixed",
    case_sensitive: bool = False,
    normalized: bool = False,
    no_punct: bool = False,
    join_at_punctuation: bool = False,
    asian_support: bool = False,
    normalize_references_twice: bool = False,
    diagonal_beam: bool = False,
    nfc: bool = True,
    blank_references: Literal["missing", "empty"] = "missing",
) -> Score:
    """Translation edit rate: word edits and phrase moves, per reference word.

    From Snover et al. (2006). Lower is better, and it can pass 1.

    Args:
        hyps: One string or chat per segment. A bare string is one segment.
        refs: For each segment a string, or a list in which None is missing.
        reference_sets: In place of refs, one list per reference file.
        clean: "auto" removes reasoning, control tokens, subword marks and invisible marks from
            both sides, and "none" takes text as it is. The default is auto, or none under a
            preset. Steps such as "whisper-english", "speech" and "chinese" run after it.
        replace: Words and what they become after cleaning: a dict, or a file of pairs.
        preset: The outside tool to reproduce. Options win over it.
            "sacrebleu": sacreBLEU 2.6.0
        per_segment: Also give each segment's score, as the array `per_segment`.
        ci: Also give the 95% confidence interval, as `ci`.
        clusters: Each segment's document, speaker or problem, which `ci` resamples whole.
        threads: The most threads to use. By default large input uses all cores.
        tokenize: How text is cut into words. Default: "mixed".
            "mixed": At whitespace and the dividers of Tibetan and Ethiopic, and around each
                character of Chinese, Japanese or Thai.
            "whitespace": At whitespace.
        case_sensitive: Keep upper and lower case apart. Default: False.
        normalized: Decode XML entities, and make words of ASCII punctuation and of `'s`.
            Default: False.
        no_punct: Remove punctuation. A mark between words leaves a space, and one in a number
            stays. Default: False.
        join_at_punctuation: Let `no_punct` delete just the marks `. , ? : ; ! " ( )` and leave
            no space, so that 3.5 is 35. Default: False.
        asian_support: Extend `normalized` to Han characters and CJK punctuation, and
            `join_at_punctuation` to the latter. Default: False.
        normalize_references_twice: Apply `normalized` to references twice, which can leave
            errors in a perfect translation. Default: False.
        diagonal_beam: Align words only within 25 places of the diagonal, which overcounts the
            edits where a long passage is added or missing. Default: False.
        nfc: Compose the text to Unicode normal form C. Default: True.
        blank_references: What a reference that is empty or all whitespace means. Default:
            "missing".
            "missing": It is left out if the segment has another reference.
            "empty": It is a reference like any other.
    """
