"""Eq. 9 and 10: F = (I + sum_k beta_k L_k)^-1 Y, and the beta that minimises tr(Y'F)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack
from scipy.optimize import nnls

MAX_STEPS = 100


@dataclass(frozen=True)
class Solution:
    """F for one beta. With I + sum_k beta_k L_k = C C', `factor` is C and `whitened` is C^-1 Y."""

    beta: np.ndarray
    scores: np.ndarray
    factor: np.ndarray
    whitened: np.ndarray

    @property
    def objective(self) -> float:
        return float(np.vdot(self.whitened, self.whitened))


def solve(laplacians: np.ndarray, targets: np.ndarray, beta: np.ndarray) -> Solution:
    """Eq. 9, for Laplacians stacked along the first axis."""
    n = len(targets)
    system = beta @ laplacians.reshape(len(beta), -1)
    system[:: n + 1] += 1
    factor = lapack.dpotrf(system.reshape(n, n).T, lower=True, clean=False, overwrite_a=True)[0]
    whitened = blas.dtrsm(1, factor, targets, lower=True)
    return Solution(beta, blas.dtrsm(1, factor, whitened, lower=True, trans_a=1), factor, whitened)


def optimise(
    laplacians: np.ndarray, targets: np.ndarray, start: np.ndarray, tolerance: float = 1e-7
) -> Solution:
    """Eq. 10 by Newton's method, over the non-negative beta with the same sum as `start`.

    The gradient is minus each view's roughness tr(F' L_k F). At the optimum the views with weight
    are equally rough, within the relative `tolerance`, and none is rougher.
    """
    c, current = start.sum(), solve(laplacians, targets, start)
    for _ in range(MAX_STEPS):
        pulls = laplacians @ current.scores
        roughness = pulls.reshape(len(start), -1) @ current.scores.ravel()
        gap = c * (roughness.max() - roughness[current.beta > 0].min())
        if gap <= tolerance * c * roughness.max() + 1e-13 * current.objective:
            break
        step = _newton_point(current, pulls, c) - current.beta
        for length in 0.5 ** np.arange(30):
            trial = solve(laplacians, targets, current.beta + length * step)
            if trial.objective <= current.objective * (1 + 1e-12):
                break
        current = trial
    return current


def _newton_point(current: Solution, pulls: np.ndarray, c: float) -> np.ndarray:
    """The beta that minimises the quadratic model |sum_k step_k C^-1 L_k F - C^-1 Y / 2|^2.

    That is the point of least norm in a convex hull, which non-negative least squares finds.
    """
    columns = blas.dtrsm(1, current.factor, np.hstack(list(pulls)), lower=True)
    slopes = columns.T.reshape(len(pulls), -1)
    corners = c * slopes - (current.beta @ slopes + current.whitened.T.ravel() / 2)
    system = np.vstack([corners.T / current.objective**0.5, np.ones(len(pulls))])
    shares = nnls(system, np.append(np.zeros(corners.shape[1]), 1))[0]
    return c * shares / shares.sum()
