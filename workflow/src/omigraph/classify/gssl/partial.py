"""Which samples are better served by a fit to just the views that they have.

A joint fit leans on its best view, and learns little from others that repeat it. For a sample that
lacks that view, its scores are then both poor and too confident.
"""

from collections.abc import Iterator

import numpy as np

from omigraph.classify.gssl.parameters import GSSLParameters


def own_fits(
    present: np.ndarray,
    weights: np.ndarray,
    trained: np.ndarray,
    y: np.ndarray,
    parameters: GSSLParameters,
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
        enough = (
            len(kept) >= parameters.own_fit_labels * len(labels) and np.isin(labels, kept).all()
        )
        if enough and weights[views].sum() < parameters.own_fit_weight:
            yield np.flatnonzero(views), np.flatnonzero(own == number)
