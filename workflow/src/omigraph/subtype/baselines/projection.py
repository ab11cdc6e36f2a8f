"""Principal components, and the clustering of samples as points."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.core.parallel import matmul, thread_map
from omigraph.core.randomness import generator
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.spectral import leading_eigenpairs
from omigraph.subtype.base import Clustering, Picture, candidates
from omigraph.subtype.lloyd import kmeans, lloyd
from omigraph.subtype.picture import shown_rows

MAX_DIMENSION = 15


def principal_scores(values: np.ndarray, count: int) -> np.ndarray:
    """The samples on the `count` leading principal axes; zeros past the last axis.

    The column lengths are the singular values of the centred matrix.
    """
    n, width = values.shape
    require_memory(f"PCA of {n:,} samples and {width:,} features", 12 * min(n, width) ** 2)
    centred = values - values.mean(axis=0)
    if n <= width:
        variances, vectors = leading_eigenpairs(matmul(centred, centred.T), count)
        scores = vectors * np.sqrt(np.maximum(variances, 0))
    else:
        scores = matmul(centred, leading_eigenpairs(matmul(centred.T, centred), count)[1])
    # An axis has no sign of its own, and the noise that PINS adds must not depend on one.
    scores *= np.sign(np.take_along_axis(scores, np.abs(scores).argmax(axis=0)[None], axis=0))
    return np.pad(scores, ((0, 0), (0, count - scores.shape[1])))


def guided_kmeans(
    points: np.ndarray, scores: np.ndarray, k: int, rng: np.random.Generator, starts: int = 10
) -> tuple[np.ndarray, float]:
    """k-means of the points, started from that of their k leading principal `scores`.

    Among many noisy columns, Lloyd's steps from a random start stop far from the best partition.
    """
    return lloyd(points, kmeans(np.ascontiguousarray(scores[:, :k]), k, rng, starts)[0])


def by_silhouette(
    samples: np.ndarray, points: np.ndarray, k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """k-means of the points; k has the highest mean silhouette."""
    from sklearn.metrics import silhouette_score  # slow to import

    ks = [k] if k else candidates(len(samples), settings)
    found = thread_map(lambda each: kmeans(points, each, generator(seed, "kmeans", each))[0], ks)
    partitions = dict(zip(ks, found, strict=True))
    criterion: dict[int, float] = {}
    if k is None:
        criterion = {each: float(silhouette_score(points, partitions[each])) for each in ks}
        k = max(criterion, key=criterion.__getitem__)
    labels = partitions[k]
    return Clustering(samples, labels, criterion, "silhouette", picture=nearness(points, labels))


def nearness(points: np.ndarray, labels: np.ndarray) -> Picture:
    """The heat map of points: 1 for the closest pair, 0 for the farthest."""
    rows = shown_rows(labels)
    distances = np.sqrt(squared_euclidean(points[rows]))
    least = distances[~np.eye(len(rows), dtype=bool)].min()
    return Picture(rows, 1 - np.maximum(distances - least, 0) / (distances.max() - least or 1))
