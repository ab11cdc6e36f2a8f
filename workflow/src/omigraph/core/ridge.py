"""Ridge regression: the coefficients B that minimise |Y - X B|^2 + tr(B' P B).

X is the design and Y the targets, both with samples in rows. For an intercept, centre them; to
weigh a sample, multiply its rows by the root of its weight.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from omigraph.core.linalg import pca
from omigraph.core.parallel import blocks, thread_map

BLOCK_ROWS = 2048
TOLERANCE = 1e-4
MAX_ITERATIONS = 1000


class Ridge:
    """One Cholesky factorisation, which serves any number of targets.

    `penalty` is the positive semi-definite matrix P, or a number that stands for a multiple of the
    identity. With a number and more columns than rows, the smaller dual system is solved.
    """

    def __init__(self, design: np.ndarray, penalty: float | np.ndarray) -> None:
        self.design = design.astype(float, copy=False)
        self._dual = np.ndim(penalty) == 0 and design.shape[1] > len(design)
        tall = self.design.T if self._dual else self.design
        parts = thread_map(lambda rows: tall[rows].T @ tall[rows], blocks(len(tall), BLOCK_ROWS))
        matrix = penalty if np.ndim(penalty) else penalty * np.eye(tall.shape[1])
        system = np.add(sum(parts), matrix)
        # Rounding in the products can outweigh a small penalty, and leave the system indefinite.
        system.flat[:: len(system) + 1] += 16 * np.finfo(float).eps * system.trace() + 1e-300
        self._factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """B, with a column for each column of `targets`."""
        if self._dual:
            return self.design.T @ cho_solve(self._factor, targets, check_finite=False)
        return np.asarray(cho_solve(self._factor, self.design.T @ targets, check_finite=False))

    def left_out(self, targets: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Each sample's fitted values, had it been left out of the fit."""
        return targets - (targets - self.design @ coefficients) / (1 - self.leverages[:, None])

    @cached_property
    def leverages(self) -> np.ndarray:
        """The diagonal of the hat matrix: the share of its own target in each fitted value."""
        if self._dual:
            leverages = cho_solve(self._factor, self.design @ self.design.T).diagonal()
        else:
            parts = thread_map(self._whitened_squares, blocks(len(self.design), BLOCK_ROWS))
            leverages = np.concatenate(parts)
        return np.asarray(np.minimum(leverages, 1 - 1e-12))

    def _whitened_squares(self, rows: slice) -> np.ndarray:
        half = solve_triangular(
            self._factor[0], self.design[rows].T, lower=True, check_finite=False
        )
        return np.asarray(np.einsum("ij,ij->j", half, half))


def left_out_errors(
    design: np.ndarray, targets: np.ndarray, penalties: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """The leave-one-out squared error of each penalty, from one eigendecomposition.

    `shares` are the samples' weights in the means that centred the design and the targets.
    """
    scores = pca(design, len(design), centre=False, iterations=None).scores.astype(float)
    squares, projected = scores**2, scores.T @ targets
    errors = []
    for inverse in 1 / (squares.sum(axis=0) + penalties[:, None]):
        residuals = targets - scores @ (inverse[:, None] * projected)
        free = np.maximum(1 - squares @ inverse - shares, 1e-9)
        errors.append(np.sum((residuals / free[:, None]) ** 2))
    return np.array(errors)


def conjugate_gradients(apply: Callable[[np.ndarray], np.ndarray], right: np.ndarray) -> np.ndarray:
    """Solve normal equations apply(B) = right that are too large to factorise.

    Each column takes its own steps, so that none sways another.
    """
    solution, residual, direction = np.zeros_like(right), right.copy(), right.copy()
    size = (residual**2).sum(axis=0)
    enough = TOLERANCE**2 * size
    for _ in range(MAX_ITERATIONS):
        if not (active := size > enough).any():
            break
        image = apply(direction)
        step = active * size / np.where(active, (direction * image).sum(axis=0), 1)
        solution += step * direction
        residual -= step * image
        previous, size = size, (residual**2).sum(axis=0)
        direction = residual + active * size / np.where(active, previous, 1) * direction
    return solution
