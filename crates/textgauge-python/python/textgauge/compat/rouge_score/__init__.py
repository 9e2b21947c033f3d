"""Stands in for rouge-score 0.1.2."""

from .rouge_scorer import RougeScorer

__all__ = ["RougeScorer"]
