"""The `KMeans` subtyper."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.projection import guided_kmeans, nearness, principal_scores
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.elbow import NAME, elbow


class KMeans(Subtyper):
    """k-means of the concatenated views; k is the elbow of the within-cluster sum of squares."""

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        points, k = np.hstack([view.values for view in views]), self.n_clusters
        ks = self._candidates(len(points))
        scores = principal_scores(points, k or ks.stop)

        @cache
        def partition(count: int) -> tuple[np.ndarray, float]:
            return guided_kmeans(points, scores, count, generator(seed, "kmeans", count))

        criterion: dict[int, float] = {}
        if k is None:
            k, criterion = elbow(lambda count: partition(count)[1], ks)
        labels, _ = partition(k)
        return Clustering(
            views[0].samples, labels, criterion, NAME, picture=nearness(points, labels)
        )
