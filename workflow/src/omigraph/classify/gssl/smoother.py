"""Kernel ridge regression among the functions that some basis samples span."""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

JITTER = 1e-3


class Smoother:
    """Minimises |targets - K a|^2 + noise a' K_basis a, where K is samples by basis.

    If every sample is in the basis, this is the exact mean of a Gaussian process.
    """

    def __init__(self, kernel: np.ndarray, within_basis: np.ndarray, noise: float) -> None:
        self.kernel = kernel.astype(float)
        normal = self.kernel.T @ self.kernel + noise * within_basis.astype(float)
        # The kernels come in single precision, so their smallest eigenvalues may be below 0.
        normal.flat[:: len(normal) + 1] += JITTER * noise * within_basis.diagonal().mean()
        self._root = np.linalg.cholesky(normal)

    def dual(self, targets: np.ndarray) -> np.ndarray:
        """The coefficients a."""
        right = self.kernel.T @ targets
        return np.asarray(cho_solve((self._root.T, False), right, check_finite=False))

    def left_out(self, targets: np.ndarray, dual: np.ndarray) -> np.ndarray:
        """Each sample's fitted value, had its own target been left out."""
        return targets - (targets - self.kernel @ dual) / (1 - self._leverages[:, None])

    @cached_property
    def _leverages(self) -> np.ndarray:
        whitened = solve_triangular(self._root, self.kernel.T, lower=True, check_finite=False)
        return np.asarray(np.einsum("ij,ij->j", whitened, whitened))
