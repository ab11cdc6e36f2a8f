"""Dendrograms, and the samples that a heat map shows."""

import numpy as np

from omigraph.core.randomness import subsample
from omigraph.subtype.clustering import SHOWN


def cut(linkage: np.ndarray, k: int) -> np.ndarray:
    """Labels 0..k-1 from undoing the last k - 1 merges, so that tied heights still give k."""
    leaves = len(linkage) + 1
    top = np.arange(2 * leaves - 1)
    for merge in reversed(range(leaves - k)):
        top[linkage[merge, :2].astype(int)] = top[leaves + merge]
    return np.unique(top[:leaves], return_inverse=True)[1]


def shown_rows(labels: np.ndarray) -> np.ndarray:
    """At most SHOWN samples at random, ascending, with one or more from each cluster."""
    firsts = np.unique(labels, return_index=True)[1][:SHOWN]
    others = np.setdiff1d(np.arange(len(labels)), firsts)
    return np.union1d(firsts, others[subsample(len(others), SHOWN - len(firsts))])
