"""Stands in for Hugging Face evaluate 0.4.6. It works offline, and fetches no code."""

from .loading import combine, list_evaluation_modules, load
from .module import CombinedEvaluations, EvaluationModule

# Callers annotate what `load` gives with this name.
Metric = EvaluationModule

# Callers parse this to choose between interfaces, so it is not our own version.
__version__ = "0.4.6"

__all__ = [
    "CombinedEvaluations",
    "EvaluationModule",
    "Metric",
    "combine",
    "list_evaluation_modules",
    "load",
]
