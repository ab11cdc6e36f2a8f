"""Subtypes without outcomes: FH-Clust, its baselines and the evidence for a clustering."""
