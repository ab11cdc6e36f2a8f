"""Subtypes without outcomes: FH-Clust, its rivals and the evidence for a clustering."""
