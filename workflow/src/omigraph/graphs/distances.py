"""Euclidean distances, and nearest neighbours without an n x n array."""

from collections.abc import Callable

import numpy as np

from omigraph.core.parallel import blocks, matmul, thread_map


def squared_euclidean(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    """Squared distances between the rows of `a` and of `b` (or `a`), in their precision."""
    other = a if b is None else b
    distances = matmul(a, other.T)
    distances *= -2
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", other, other)
    if b is None:
        distances = np.minimum(distances, distances.T)
        np.fill_diagonal(distances, 0)
    return np.maximum(distances, 0, out=distances)


def nearest(
    distances: Callable[[slice], np.ndarray], n: int, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's k nearest columns and their distances, nearest first.

    `distances(rows)` gives a block of rows of the distance matrix; it sets any entry that must
    not be chosen, such as a sample's own, to infinity.
    """

    def search(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = distances(rows)
        count = min(k, block.shape[1])
        columns = np.sort(np.argpartition(block, count - 1, axis=1)[:, :count], axis=1)
        order = np.argsort(np.take_along_axis(block, columns, axis=1), axis=1, kind="stable")
        columns = np.take_along_axis(columns, order, axis=1)
        return columns, np.take_along_axis(block, columns, axis=1)

    columns, values = zip(*thread_map(search, blocks(n, 256)), strict=True)
    return np.concatenate(columns), np.concatenate(values)
