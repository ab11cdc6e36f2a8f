"""Choosing a setting by cross-validation inside the labels that a fit may see."""

from collections.abc import Callable, Sequence

import numpy as np

from omigraph.classify.base import UNLABELLED, sample_weights
from omigraph.classify.settings import Priors
from omigraph.classify.splits import Split, cross_validation


def inner_splits(y: np.ndarray, folds: int, seed: int) -> list[Split]:
    """Folds of the classes with two or more labels; none unless there are two such classes."""
    sizes = np.bincount(y[y >= 0])
    if np.count_nonzero(sizes >= 2) < 2:
        return []
    return cross_validation(np.where(sizes[y] >= 2, y, UNLABELLED), folds, [0], seed)


def best_candidate(
    y: np.ndarray,
    folds: int,
    seed: int,
    predict: Callable[[Split], Sequence[np.ndarray] | np.ndarray],
    priors: Priors,
) -> int:
    """The number of the candidate whose pooled inner predictions are most accurate under `priors`.

    `predict` gives each candidate's classes for a split's test samples. The first candidate wins
    ties, and stands in when fewer than two classes have two labelled samples.
    """
    if not (splits := inner_splits(y, folds, seed)):
        return 0
    truth = np.concatenate([y[split.test] for split in splits])
    predictions = np.concatenate([predict(split) for split in splits], axis=1)
    return int(np.argmax(((predictions == truth) @ sample_weights(truth, priors)).round(6)))
