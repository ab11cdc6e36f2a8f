"""k-means of the concatenated views; k is the elbow of the within-cluster sum of squares."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Clustering, candidates
from omigraph.subtype.baselines.projection import guided_kmeans, nearness, principal_scores
from omigraph.subtype.elbow import NAME, elbow


def cluster(
    views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """Cluster samples that have every view."""
    points = np.hstack([view.values for view in views])
    ks = candidates(len(points), settings)
    scores = principal_scores(points, k or ks.stop)

    @cache
    def partition(count: int) -> tuple[np.ndarray, float]:
        return guided_kmeans(points, scores, count, generator(seed, "kmeans", count))

    criterion: dict[int, float] = {}
    if k is None:
        k, criterion = elbow(lambda count: partition(count)[1], ks)
    labels, _ = partition(k)
    return Clustering(views[0].samples, labels, criterion, NAME, picture=nearness(points, labels))
