"""Choosing a setting by cross-validation inside the labels that a fit may see."""

from collections.abc import Callable, Sequence

import numpy as np

from omigraph.classify.base import UNLABELLED
from omigraph.classify.metrics import balanced_accuracy
from omigraph.classify.splits import Split, cross_validation


def best_candidate(
    y: np.ndarray,
    folds: int,
    seed: int,
    predict: Callable[[Split], Sequence[np.ndarray] | np.ndarray],
    metric: Callable[[np.ndarray, np.ndarray], float] = balanced_accuracy,
) -> int:
    """The number of the candidate whose pooled inner predictions score best.

    `predict` gives each candidate's classes for a split's test samples. The first candidate wins
    ties, and stands in when fewer than two classes have two labelled samples.
    """
    sizes = np.bincount(y[y >= 0])
    if np.count_nonzero(sizes >= 2) < 2:
        return 0
    splits = cross_validation(np.where(sizes[y] >= 2, y, UNLABELLED), folds, [0], seed)
    truth = np.concatenate([y[split.test] for split in splits])
    predictions = np.concatenate([predict(split) for split in splits], axis=1)
    return int(np.argmax([round(metric(truth, predicted), 9) for predicted in predictions]))
