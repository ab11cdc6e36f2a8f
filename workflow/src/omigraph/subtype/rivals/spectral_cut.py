"""Spectral clustering of a dense network, as SNFtool and NEMO do it (Yu and Shi 2003)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import linalg

from omigraph.randomness import subsample
from omigraph.subtype.base import SHOWN, Clustering, Picture, candidates
from omigraph.subtype.kmeans import assign


def spectral_cut(
    samples: np.ndarray,
    network: np.ndarray,
    k: int | None,
    settings: Mapping[str, Any],
    by_gap: bool = False,
) -> Clustering:
    """Cut a symmetric network. k has the least eigenvalue ratio, or the largest k x eigengap."""
    rows = subsample(len(samples), SHOWN)
    picture = Picture(rows, _for_display(network[np.ix_(rows, rows)]))
    criterion: dict[int, float] = {}
    if k is None:
        criterion = _criterion(network, candidates(len(samples), settings), by_gap)
        k = (max if by_gap else min)(criterion, key=criterion.__getitem__)
    _, vectors = _leading(network.copy(), k)
    name = "k x eigengap" if by_gap else "eigenvalue ratio"
    return Clustering(samples, _discretise(vectors), criterion, name, picture=picture)


def _criterion(network: np.ndarray, ks: range, by_gap: bool) -> dict[int, float]:
    loopless = network.copy()
    np.fill_diagonal(loopless, 0)
    values, _ = _leading(loopless, min(ks[-1] + 1, len(network)))
    mu = np.append(values, values[-1])  # Two samples have no third eigenvalue.
    if by_gap:
        return {k: float(k * (mu[k - 1] - mu[k])) for k in ks}
    mu = np.maximum(mu, 1e-10)
    return {k: float(mu[k] / mu[k - 1]) for k in ks}


def _leading(network: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenpairs of D^-1/2 W D^-1/2, descending. Overwrites the network."""
    degrees = network.sum(axis=1)
    scale = np.where(degrees > 0, degrees, 1) ** -0.5
    network *= scale
    network *= scale[:, None]
    n = len(network)
    values, vectors = linalg.eigh(
        network.T, subset_by_index=(n - count, n - 1), overwrite_a=True, driver="evx"
    )
    return values[::-1].astype(float), vectors[:, ::-1].astype(float)


def _discretise(vectors: np.ndarray) -> np.ndarray:
    """Labels from the rotation that brings the unit-length rows closest to indicators."""
    n, k = vectors.shape
    points = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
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
    return labels if len(np.unique(labels)) == k else assign(1 - points @ rotation)


def _for_display(network: np.ndarray) -> np.ndarray:
    """Scaled to [0, 1] by the strong edges, since the diagonal would outshine all else."""
    edges = network[~np.eye(len(network), dtype=bool)]
    top = np.quantile(edges[edges > 0], 0.99) if (edges > 0).any() else 1.0
    shown = np.minimum(network / top, 1)
    np.fill_diagonal(shown, 1)
    return shown
