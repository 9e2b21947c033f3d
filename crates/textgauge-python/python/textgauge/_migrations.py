"""Opens the scorers of labels and of log probabilities that release 0.1.0 pickled.

Each had its own class for sums. Both become the state of a `Scorer`.
"""

from __future__ import annotations

from ._native import Scorer, classification, lm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Sums(str):
    """The JSON that a pickle holds of some sums, under the names by which it asks for them."""

    def __new__(cls, format: int, state: str) -> _Sums:
        if format != 1:
            raise ValueError(f"the pickle has format {format}, and this version reads 1")
        return super().__new__(cls, state)

    @classmethod
    def _unpickle(cls, format: int, state: str) -> _Sums:
        return cls(format, state)


vars(classification)["Statistics"] = vars(lm)["LogprobSums"] = _Sums


def classification_scorer(state: dict[str, Any]) -> Scorer:
    import json

    preset = state["_preset"] or []
    presets = preset.split(",") if isinstance(preset, str) else list(preset)
    choice = {"metrics": [state["_metric"]], "presets": presets, "options": state["_options"]}
    sums = [json.loads(state["_total"])] if state["_total"] else []
    return _scorer(choice, sums, per_segment=False, ci=state["_ci"], threads=state["_threads"])


def perplexity_scorer(state: dict[str, Any]) -> Scorer:
    import json
    import struct

    (per_segment, ci), options = state["_choice"]
    config, tally, bits, stats = json.loads(state["_sums"])
    signature = {"metric": "logprobs", "revision": 1, "options": config | {"texts": True}}
    # As words, since JSON has no infinity.
    values = bits and [str(struct.unpack("d", struct.pack("Q", one))[0]) for one in bits]
    saved = {"tally": tally, "segment_values": values, "segment_stats": stats}
    choice = {"metrics": ["logprobs"], "presets": [], "options": options}
    sums = [[signature, saved]] if tally["segments"] else []
    return _scorer(choice, sums, per_segment=per_segment, ci=ci, threads=None)


def _scorer(choice: dict[str, Any], sums: list[list[Any]], **kept: object) -> Scorer:
    import json

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else list(value)

    state = {
        "choice": choice,
        "signatures": [signature for signature, _ in sums],
        "measurements": [saved for _, saved in sums],
    }
    return Scorer._unpickle(1, json.dumps(state | kept, default=plain))
