"""Stands in for bert-score 0.3.13, on the CPU and with no need for PyTorch."""

from . import utils
from .scorer import BERTScorer, score

# Callers parse this to choose between interfaces, so it is not our own version.
__version__ = "0.3.13"

__all__ = ["BERTScorer", "score", "utils"]
