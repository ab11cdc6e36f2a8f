"""Confidence for a method without probabilities, from how often its held-out calls were right."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from omigraph.classify.validation.folds import evidence

SLOPE_PENALTY = 1.0
NEWTON_STEPS = 25


def margin_rating(held: pd.DataFrame) -> Callable[[np.ndarray], np.ndarray]:
    """A map from evidence to the chance of being right, logistic in the best class's lead.

    As in Platt scaling, the targets stop short of 0 and 1, so that a few perfect calls do not
    give certainty.
    """
    correct = (held["label"] == held["predicted"]).to_numpy()
    share = held["sample"].nunique() / len(held)
    right, wrong = share * correct.sum(), share * (~correct).sum()
    targets = np.where(correct, (right + 1) / (right + 2), 1 / (wrong + 2))
    leads = _leads(evidence(held))
    # Ranks put every method's leads on one scale, and bound the pull of an outlier.
    ordered = np.sort(leads)

    def design(values: np.ndarray) -> np.ndarray:
        ranks = np.searchsorted(ordered, values) / len(ordered)
        return np.column_stack([np.ones(len(values)), 12**0.5 * (ranks - 0.5)])

    terms, coefficients, penalty = design(leads), np.zeros(2), np.diag([0, SLOPE_PENALTY])
    for _ in range(NEWTON_STEPS):
        fitted = expit(terms @ coefficients)
        curvature = share * (terms.T * fitted * (1 - fitted)) @ terms + penalty
        slope = share * terms.T @ (fitted - targets) + penalty @ coefficients
        coefficients -= np.linalg.solve(curvature, slope)
    return lambda given: expit(design(_leads(given)) @ coefficients)


def _leads(by_class: np.ndarray) -> np.ndarray:
    second, first = np.sort(by_class, axis=1)[:, -2:].T
    return first - second
