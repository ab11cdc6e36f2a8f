"""Principal components and eigenpairs, with the same bits on any number of threads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from omigraph.core.limits import require_memory
from omigraph.core.parallel import blocks, matmul, thread_stream
from omigraph.core.randomness import generator

EXACT_SIZE = 500
OVERSAMPLING = 10
BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Components:
    """`scores` has a column for each component, strongest first, whose largest entry is positive.

    `squares` holds the columns' sums of squares: the squared singular values.
    """

    scores: np.ndarray
    squares: np.ndarray
    mean: np.ndarray
    _values: np.ndarray
    _axes: np.ndarray | None

    @cached_property
    def axes(self) -> np.ndarray:
        """Features x components, so that `scores = (values - mean) @ axes`.

        A wide matrix's axes are as large as itself, so they are only computed on demand.
        """
        if self._axes is not None:
            return self._axes
        real = self.squares > 100 * np.finfo(self.scores.dtype).eps * self.squares[0]
        duals = self.scores / np.where(real, self.squares, np.inf)
        return matmul(self._values.T, duals) - np.outer(self.mean, duals.sum(axis=0))


def pca(
    values: np.ndarray, count: int, *, centre: bool = True, iterations: int | None = 4
) -> Components:
    """The `count` leading principal components, or as many as the shorter side allows.

    They are exact, from the smaller Gram matrix, if that side is at most EXACT_SIZE or `iterations`
    is None. Otherwise they come from subspace iteration (Halko et al. 2011), which finds all that
    stand above the noise. `values` are float32 or float64, and are neither changed nor copied.
    """
    size = min(values.shape)
    count = min(count, size)
    mean = values.mean(axis=0, dtype=float) if centre else np.zeros(values.shape[1])
    mean = mean.astype(values.dtype)
    axes: np.ndarray | None = None
    if iterations is not None and size > max(EXACT_SIZE, 4 * count):
        basis = _subspace(values, mean, count + OVERSAMPLING, iterations)
        projected = matmul(values, basis) - mean @ basis
        squares, rotation = leading_eigenpairs(projected.T @ projected, count)
        axes, scores = basis @ rotation, projected @ rotation
    else:
        require_memory(f"PCA of {len(values):,} x {values.shape[1]:,} values", 16 * size**2)
        squares, vectors = leading_eigenpairs(_gram(values, mean), count)
        vectors = vectors.astype(values.dtype)
        if len(values) <= values.shape[1]:
            scores = vectors * np.sqrt(np.maximum(squares, 0)).astype(values.dtype)
        else:
            axes, scores = vectors, matmul(values, vectors) - mean @ vectors
    signs = np.where(scores.max(axis=0) >= -scores.min(axis=0), 1, -1).astype(values.dtype)
    squares = np.maximum(squares, 0).astype(values.dtype)
    return Components(scores * signs, squares, mean, values, None if axes is None else axes * signs)


def leading_eigenpairs(symmetric: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """At most `count` eigenvalues from the largest down, and their eigenvectors as columns."""
    size = len(symmetric)
    if 4 * count < size:
        wanted = (size - count, size - 1)
        values, vectors = linalg.eigh(symmetric, subset_by_index=wanted, check_finite=False)
        if len(values) == count:  # LAPACK may return fewer where eigenvalues repeat
            return values[::-1], vectors[:, ::-1]
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def _gram(values: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The products of the centred matrix's shorter side, summed over blocks of its longer one."""
    wide = len(values) <= values.shape[1]

    def products(span: slice) -> np.ndarray:
        block = values[:, span] - mean[span] if wide else (values[span] - mean).T
        return block @ block.T

    spans = blocks(max(values.shape), max(BLOCK_CELLS // min(values.shape), 1024))
    return np.asarray(sum(thread_stream(products, spans)))


def _subspace(values: np.ndarray, mean: np.ndarray, count: int, iterations: int) -> np.ndarray:
    """Orthonormal columns that nearly span the leading axes."""
    scores = generator(0, "axes").standard_normal((len(values), count), np.float32)

    def back(scores: np.ndarray) -> np.ndarray:
        return ((scores - scores.mean(axis=0) if mean.any() else scores).T @ values).T

    for _ in range(iterations):
        axes = back(scores)
        scores = np.linalg.qr(matmul(values, axes) - mean @ axes)[0]
    return np.linalg.qr(back(scores))[0]
