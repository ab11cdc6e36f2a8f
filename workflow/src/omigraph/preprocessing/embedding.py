"""Coordinates for a view that is given as a similarity."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from omigraph.core.randomness import generator

DIMENSIONS = 64


def spectral_loadings(affinity: sparse.csr_array) -> np.ndarray:
    """The matrix that takes a sample's similarities to its coordinates.

    It holds the leading eigenvectors of the degree-normalised graph. The mean degree is added to
    each degree, or else small components would take every eigenvector.
    """
    n = affinity.shape[0]
    degree = affinity.sum(axis=1)
    root = sparse.diags_array(1 / np.sqrt(degree + degree.mean()))
    normalised = root @ affinity @ root
    if n <= 10 * DIMENSIONS:
        values, vectors = np.linalg.eigh(normalised.toarray())
    else:
        start = generator(0, "embedding").normal(size=n)
        values, vectors = eigsh(normalised, DIMENSIONS, which="LA", v0=start, tol=1e-6)
    count = np.clip(np.sum(values > 1e-9), 2, DIMENSIONS)
    vectors = vectors[:, ::-1][:, :count]
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])
    return (root @ (vectors * signs)).astype(np.float32)


def embed(similarities: sparse.csr_array, loadings: np.ndarray) -> np.ndarray:
    """Unit-length coordinates, so that a sample's degree does not set its place."""
    coordinates = (similarities @ loadings).astype(np.float32)
    length = np.linalg.norm(coordinates, axis=1, keepdims=True)
    return coordinates / np.maximum(length, 1e-4 * length.max() + 1e-30)
