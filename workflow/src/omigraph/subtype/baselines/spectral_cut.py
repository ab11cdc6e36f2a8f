"""Spectral clustering of a dense network, as SNFtool and NEMO do it (Yu and Shi 2003)."""

import numpy as np

from omigraph.core.randomness import generator
from omigraph.graphs.spectral import scaled_eigengaps, spectrum, unit_rows
from omigraph.subtype.baselines.projection import kmeans
from omigraph.subtype.clustering import Clustering, Picture
from omigraph.subtype.picture import shown_rows


def spectral_cut(
    samples: np.ndarray,
    network: np.ndarray,
    k: int | None,
    ks: range,
    by_gap: bool = False,
) -> Clustering:
    """Cut a symmetric network. k has the least eigenvalue ratio, or the largest k x eigengap."""
    criterion: dict[int, float] = {}
    if k is None:
        criterion = _criterion(network, ks, by_gap)
        k = (max if by_gap else min)(criterion, key=criterion.__getitem__)
    labels = _discretise(spectrum(network, k)[1].astype(float))
    rows = shown_rows(labels)
    picture = Picture(rows, _for_display(network[np.ix_(rows, rows)]))
    name = "k x eigengap" if by_gap else "eigenvalue ratio"
    return Clustering(samples, labels, criterion, name, picture=picture)


def _criterion(network: np.ndarray, ks: range, by_gap: bool) -> dict[int, float]:
    loopless = network.copy()
    np.fill_diagonal(loopless, 0)
    values, _ = spectrum(loopless, ks[-1] + 1)
    if by_gap:
        return scaled_eigengaps(values, ks)
    values = np.maximum(values, 1e-10)
    return {k: float(values[k] / values[k - 1]) for k in ks}


def _discretise(vectors: np.ndarray) -> np.ndarray:
    """Labels from the rotation that brings the unit-length rows closest to indicators."""
    n, k = vectors.shape
    points = unit_rows(vectors)
    rotation = np.empty((k, k))
    rotation[:, 0] = points[max(round(n / 2) - 1, 0)]
    overlap = np.zeros(n)
    for column in range(1, k):
        overlap += np.abs(points @ rotation[:, column - 1])
        rotation[:, column] = points[overlap.argmin()]
    labels = np.full(n, -1)
    for _ in range(20):
        previous, labels = labels, (points @ rotation).argmax(axis=1)
        if np.array_equal(previous, labels):
            break
        left, _, right = np.linalg.svd(np.eye(k)[labels].T @ points)
        rotation = right.T @ left.T
    # The rotation may leave a cluster empty, which k-means never does.
    return labels if len(np.unique(labels)) == k else kmeans(points, k, generator(0, "cut"))[0]


def _for_display(network: np.ndarray) -> np.ndarray:
    """Scaled to [0, 1] by the strong edges, since the diagonal would outshine all else."""
    edges = network[~np.eye(len(network), dtype=bool)]
    top = np.quantile(edges[edges > 0], 0.99) if (edges > 0).any() else 1.0
    shown = np.minimum(network / top, 1)
    np.fill_diagonal(shown, 1)
    return shown
