from typing import Any

from . import Scores, Texts

def transformer_scores(
    strings: Texts, keep: tuple[bool, bool], threads: int | None, keywords: dict[str, Any]
) -> Scores: ...
def release_models() -> None: ...
