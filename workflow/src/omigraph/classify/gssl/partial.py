"""Which samples are better served by a fit to just the views that they have.

A joint fit leans on its best view, and learns little from others that repeat it. For a sample that
lacks that view, its scores are then both poor and too confident.
"""

from collections.abc import Iterator

import numpy as np

ENOUGH_WEIGHT = 0.8
ENOUGH_LABELS = 0.25


def own_fits(
    present: np.ndarray, weights: np.ndarray, trained: np.ndarray, y: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Sets of views that merit a fit, the commonest first, each with the samples that have just it.

    `present` is samples by views, and `trained` the same for the training samples, which `y`
    labels. A set must lack much of the views' `weights`, and keep every class and many labels.
    """
    sets, own, sizes = np.unique(present, axis=0, return_inverse=True, return_counts=True)
    labels = y[y >= 0]
    for number in np.argsort(-sizes, kind="stable"):
        views = sets[number]
        kept = labels[trained[y >= 0][:, views].any(axis=1)]
        enough = len(kept) >= ENOUGH_LABELS * len(labels) and np.isin(labels, kept).all()
        if enough and weights[views].sum() < ENOUGH_WEIGHT:
            yield np.flatnonzero(views), np.flatnonzero(own == number)
