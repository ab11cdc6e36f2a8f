"""How far a new sample lies from the training samples, by the distances among those."""

import numpy as np

from omigraph.graphs.distances import nearest_rows

NEAREST = 3
USUAL_QUANTILE = 0.99
MARGIN = 1.3
LEAST_LIMIT = 0.25


def remoteness(values: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    """The mean squared difference per feature from the nearest `known` rows, or else other rows."""
    return np.asarray(nearest_rows(values, known, NEAREST)[1].mean(axis=1) / values.shape[1])


def usual_limit(known: np.ndarray) -> float:
    """The remoteness past which a sample is unlike the training samples.

    z-scores are fitted to those, so a like sample from outside lies (n + 1) / (n - 3) further off.
    """
    usual = np.quantile(remoteness(known), USUAL_QUANTILE)
    return max(float(MARGIN * usual * (len(known) + 1) / max(len(known) - 3, 1)), LEAST_LIMIT)
