"""The leading eigenvectors of a graph, and what its eigenvalues say about the number of groups."""

from collections.abc import Iterable

import numpy as np

from omigraph.core.linalg import leading_eigenpairs


def spectrum(weights: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` largest eigenvalues of D^-1/2 W D^-1/2, descending, and their eigenvectors."""
    degrees = weights.sum(axis=1)
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
    return leading_eigenpairs(weights * scale[:, None] * scale, count)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    return matrix / np.where(lengths > 0, lengths, 1)


def scaled_eigengaps(values: np.ndarray, ks: Iterable[int]) -> dict[int, float]:
    """k times the drop after the k-th of the descending eigenvalues."""
    return {k: float(k * (values[k - 1] - values[k])) for k in ks if k < len(values)}
