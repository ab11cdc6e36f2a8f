"""Euclidean distances, and nearest neighbours without an n x n array."""

from collections.abc import Callable

import numpy as np

from omigraph.core.parallel import blocks, matmul, thread_map

MAX_GROUP = 32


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
        columns = np.sort(_smallest(block, count), axis=1)
        order = np.argsort(np.take_along_axis(block, columns, axis=1), axis=1, kind="stable")
        columns = np.take_along_axis(columns, order, axis=1)
        return columns, np.take_along_axis(block, columns, axis=1)

    columns, values = zip(*thread_map(search, blocks(n, 256)), strict=True)
    return np.concatenate(columns), np.concatenate(values)


def nearest_rows(
    points: np.ndarray, known: np.ndarray | None, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's k nearest `known` rows, or else other points, and their squared distances."""
    others = points if known is None else known
    norms = np.einsum("ij,ij->i", others, others)

    def distances(rows: slice) -> np.ndarray:
        block = (-2 * points[rows]) @ others.T
        block += norms
        if known is None:
            np.fill_diagonal(block[:, rows], np.inf)
        return block

    columns, partial = nearest(distances, len(points), k)
    return columns, np.maximum(partial + np.einsum("ij,ij->i", points, points)[:, None], 0)


def _smallest(block: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's k smallest entries, in any order.

    Columns are put in groups. The k smallest lie in the k groups with the smallest minima, and
    taking minima costs far less than partitioning a whole row.
    """
    n, width = block.shape
    size = min(width // (16 * k), MAX_GROUP)
    if size < 2:
        return np.argpartition(block, k - 1, axis=1)[:, :k]
    groups = width // size
    minima = block[:, : size * groups].reshape(n, size, groups).min(axis=1)
    best = np.argpartition(minima, k - 1, axis=1)[:, :k, None] + groups * np.arange(size)
    rest = np.tile(np.arange(size * groups, width), (n, 1))
    candidates = np.hstack([best.reshape(n, -1), rest])
    chosen = np.argpartition(np.take_along_axis(block, candidates, axis=1), k - 1, axis=1)[:, :k]
    return np.take_along_axis(candidates, chosen, axis=1)
