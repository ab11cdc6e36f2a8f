"""Whether new samples were measured in the training samples' units.

Distance from the training samples does not tell: values in a smaller unit lie nearer the mean.
"""

import warnings

import numpy as np

from omigraph.core.randomness import subsample

MIN_SAMPLES = MIN_FEATURES = 10
MAX_FEATURES = 5000
TAIL = 0.05
# The least differences that count: in a sample's mean z-score, and in the log of their spread.
MARGINS = np.array([[0.25], [np.log(1.2)]])
MAX_SPREAD = 1.35


def in_other_units(scores: np.ndarray, known: np.ndarray, continuous: bool) -> np.ndarray:
    """A mask of the rows of `scores`: z-scores, with NaN, on the scale of the `known` ones.

    A change of units moves the mean or the spread of each sample's z-scores. A sample is marked if
    either lies beyond those of all known samples. All are marked if the median sample lies beyond
    nearly all, or if the features vary far more between samples than in training, or not at all.
    """
    columns = np.flatnonzero(~np.isnan(scores).all(axis=0))
    columns = columns[subsample(len(columns), MAX_FEATURES)]
    scores, marked = scores[:, columns], np.zeros(len(scores), bool)
    if len(scores) >= MIN_SAMPLES:
        spreads = np.nanstd(scores, axis=0, dtype=float)
        # The sampling error of a spread, which correlated features do not average away.
        widest = max(MAX_SPREAD, 1 + 3 / np.sqrt(2 * min(len(scores), len(known))))
        marked |= spreads.max() < 1e-6 or (continuous and np.median(spreads) > widest)
    if not continuous or len(columns) < MIN_FEATURES:
        return marked
    own, usual = _moments(scores), _moments(known[:, columns])
    low, high = usual.min(axis=1, keepdims=True), usual.max(axis=1, keepdims=True)
    slack = MARGINS + (high - low) / np.sqrt(len(known))
    marked |= (own < low - slack).any(axis=0) | (own[0] > (high + slack)[0])
    if len(scores) >= MIN_SAMPLES:
        median = np.nanmedian(own, axis=1, keepdims=True)
        low, middle, high = np.quantile(usual, [TAIL, 0.5, 1 - TAIL], axis=1, keepdims=True)
        marked |= np.any(((median < low) | (median > high)) & (abs(median - middle) > MARGINS))
    return marked


def _moments(scores: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a row may be empty
        return np.array([np.nanmean(scores, axis=1), np.log(np.nanstd(scores, axis=1) + 1e-6)])
