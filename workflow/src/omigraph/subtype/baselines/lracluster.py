"""The `LRAcluster` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

import numpy as np

from omigraph.core.settings import setting
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.projection import by_silhouette, principal_scores
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.elbow import elbow


class LRAcluster(Subtyper):
    """LRAcluster (Wu et al. 2015) for Gaussian views: k-means in a low-rank fit to all of them.

    The fit of rank r under a nuclear-norm penalty lowers every singular value of the centred,
    concatenated views by the (r + 1)-th. r is the elbow of the squared error.
    """

    _: KW_ONLY
    max_rank: int = setting(15, "The highest rank that the fit may have.", minimum=2)

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        points = coordinates(np.hstack([view.values for view in views]), self.max_rank)
        ks = self._candidates(len(points))
        return by_silhouette(views[0].samples, points, self.n_clusters, ks, seed)


def coordinates(values: np.ndarray, max_rank: int) -> np.ndarray:
    """The samples in the fit, with a column for each of its dimensions."""
    scores = principal_scores(values, max_rank + 2)
    singular = np.linalg.norm(scores, axis=0).astype(float)

    def error(rank: int) -> float:
        """Less the squares of the singular values that no fit keeps."""
        return float((np.minimum(singular, singular[rank]) ** 2).sum())

    # At full rank nothing is lowered and the error drops to zero, which is no elbow.
    highest = min(max_rank, min(values.shape) // 2)
    rank, _ = elbow(error, range(2, max(highest, 2) + 1))
    kept = 1 - singular[rank] / np.maximum(singular[:rank], 1e-30)
    return scores[:, :rank] * kept.astype(scores.dtype)
