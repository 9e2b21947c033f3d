from typing import Any

from . import Scores, Texts

def transformer_scores(
    strings: Texts, per_segment: bool, threads: int | None, keywords: dict[str, Any]
) -> Scores: ...
def release_models() -> None: ...
