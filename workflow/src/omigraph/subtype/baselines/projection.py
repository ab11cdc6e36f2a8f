"""Principal components, and the clustering of samples as points."""

from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from omigraph.core.linalg import pca
from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.graphs.distances import squared_euclidean
from omigraph.subtype.clustering import Clustering, Picture
from omigraph.subtype.picture import shown_rows


def principal_scores(values: np.ndarray, count: int) -> np.ndarray:
    """The samples on the `count` leading principal axes; zeros past the last axis."""
    scores = pca(values, count, iterations=None).scores
    return np.pad(scores, ((0, 0), (0, count - scores.shape[1])))


def kmeans(
    points: np.ndarray, k: int, rng: np.random.Generator, starts: int | np.ndarray = 10
) -> tuple[np.ndarray, float]:
    """Labels 0..k-1, all in use, and their sum of squares. `starts` is a count, or k centres."""
    from sklearn.cluster import k_means  # slow to import

    init, n_init = ("k-means++", starts) if isinstance(starts, int) else (starts, 1)
    # OpenMP's limit holds for one thread only, and its sums depend on it.
    with _thread_pools().limit(limits=1, user_api="openmp"):
        _, labels, squares = k_means(
            points, k, init=init, n_init=n_init, random_state=int(rng.integers(2**31))
        )
    for empty in np.setdiff1d(range(k), labels):  # as with fewer than k different points
        labels[np.argmax(labels == np.bincount(labels).argmax())] = empty
    return labels, squares


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def guided_kmeans(
    points: np.ndarray, scores: np.ndarray, k: int, rng: np.random.Generator, starts: int = 10
) -> tuple[np.ndarray, float]:
    """k-means of the points, started from that of their k leading principal `scores`.

    Among many noisy columns, Lloyd's steps from a random start stop far from the best partition.
    """
    labels, _ = kmeans(scores[:, :k], k, rng, starts)
    return kmeans(points, k, rng, np.array([points[labels == at].mean(axis=0) for at in range(k)]))


def by_silhouette(
    samples: np.ndarray, points: np.ndarray, k: int | None, ks: range, seed: int
) -> Clustering:
    """k-means of the points; k has the highest mean silhouette."""
    from sklearn.metrics import silhouette_score  # slow to import

    ks = range(k, k + 1) if k else ks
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
