"""Stands in for seqeval 1.2.2. The gold tags come first."""
