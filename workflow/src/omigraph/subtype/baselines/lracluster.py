"""LRAcluster (Wu et al. 2015) for Gaussian views: k-means in a low-rank fit to all of them.

The fit of rank r under a nuclear-norm penalty lowers every singular value of the centred,
concatenated views by the (r + 1)-th. r is the elbow of the squared error.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Clustering
from omigraph.subtype.baselines.projection import MAX_DIMENSION, by_silhouette, principal_scores
from omigraph.subtype.elbow import elbow


def cluster(
    views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """Cluster samples that have every view."""
    points = coordinates(np.hstack([view.values for view in views]))
    return by_silhouette(views[0].samples, points, k, settings, seed)


def coordinates(values: np.ndarray) -> np.ndarray:
    """The samples in the fit, with a column for each of its dimensions."""
    scores = principal_scores(values, MAX_DIMENSION + 2)
    singular = np.linalg.norm(scores, axis=0).astype(float)

    def error(rank: int) -> float:
        """Less the squares of the singular values that no fit keeps."""
        return float((np.minimum(singular, singular[rank]) ** 2).sum())

    # At full rank nothing is lowered and the error drops to zero, which is no elbow.
    highest = min(MAX_DIMENSION, min(values.shape) // 2)
    rank, _ = elbow(error, range(2, max(highest, 2) + 1))
    kept = 1 - singular[rank] / np.maximum(singular[:rank], 1e-30)
    return scores[:, :rank] * kept.astype(scores.dtype)
