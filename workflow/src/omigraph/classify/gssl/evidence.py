"""Kernel weights and label noise that maximise the marginal likelihood of the labels."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from omigraph.classify.gssl.kernels import KINDS, Cohort, view_kernels
from omigraph.core.randomness import subsample

# Prior spreads of a log weight: shared within a view, shared within a kind, and its own.
VIEW_SPREAD, KIND_SPREAD, OWN_SPREAD = 1.0, 0.5, 0.7
NOISE_SHARE = 0.2
KIND_SHARES = np.array([3, 2, 1, 1]) / 7
# A view that spreads evenly over this many dimensions starts with half the weight.
DIFFUSE_DIMENSIONS = 500
DIMENSION_SAMPLES = 200
# Labels that the kernels explain perfectly would take the noise to 0, and the fit past precision.
LEAST_NOISE = 1e-4
MAX_STEPS = 30
TOLERANCE = 0.03

# From weights to the log likelihood's slope in their logarithms, and a positive curvature.
Derivatives = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def most_probable(derivatives: Derivatives, median: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Positive weights under a log-normal prior with this median and covariance of logarithms.

    Newton's method. Adding the slope's size to the curvature bounds the steps far from the optimum.
    """
    precision, shift = np.linalg.inv(spread), np.zeros(len(median))
    for _ in range(MAX_STEPS):
        slope, curvature = derivatives(median * np.exp(shift))
        slope = slope - precision @ shift
        step = np.linalg.solve(curvature + precision + np.diag(np.abs(slope)) / 2, slope)
        shift += step
        if np.abs(step).max() < TOLERANCE:
            break
    return np.asarray(median * np.exp(shift))


def view_trust(values: np.ndarray) -> float:
    """From 1 down to 0, as a view's samples become equally far from one another.

    Its kernel then looks like label noise, and a few labels cannot tell that it is useless.
    """
    some = values[subsample(len(values), DIMENSION_SAMPLES)]
    products = (some @ some.T)[np.triu_indices(len(some), 1)] / values.shape[1]
    inverse_dimensions = np.mean(products**2) + 1e-6
    return float(inverse_dimensions / (inverse_dimensions + 1 / DIFFUSE_DIMENSIONS))


def prior(trust: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median weights and the covariance of their logarithms. The noise comes last."""
    view, kind = np.divmod(np.arange(len(trust) * len(KINDS)), len(KINDS))
    spread = np.eye(len(view) + 1)
    spread[:-1, :-1] = (
        VIEW_SPREAD**2 * (view[:, None] == view)
        + KIND_SPREAD**2 * (kind[:, None] == kind)
        + OWN_SPREAD**2 * np.eye(len(view))
    )
    shares = np.outer(trust / trust.sum(), KIND_SHARES)
    return np.append((1 - NOISE_SHARE) * shares, NOISE_SHARE), spread


def kernel_weights(
    labelled: Cohort, targets: np.ndarray, trust: np.ndarray
) -> tuple[np.ndarray, float]:
    """A weight for each view and kind of kernel, and the noise, given centred class indicators."""
    n = len(targets)
    gathered = (points.gathered() for points in labelled)
    kernels = [kernel for points in gathered for kernel in view_kernels(points, points)]
    parts = np.array([*kernels, np.eye(n)], float)
    freedom = max(np.count_nonzero(targets.any(axis=0)) - 1, 1)
    targets = targets / (np.sqrt(np.sum(targets**2) / n / freedom) or 1)

    def derivatives(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # The curvature is the average information of restricted maximum likelihood.
        covariance = np.tensordot(weights, parts, 1) + 1
        covariance.flat[:: n + 1] += LEAST_NOISE * weights.sum()
        inverse = lapack.dpotri(np.linalg.cholesky(covariance).T)[0]
        inverse += np.triu(inverse, 1).T
        dual = inverse @ targets
        pulls = weights[:, None, None] * (parts @ dual)
        slope = np.tensordot(pulls, dual) - freedom * weights * np.tensordot(parts, inverse)
        return slope / 2, np.tensordot(pulls, inverse @ pulls, ((1, 2), (1, 2))) / 2

    weights = most_probable(derivatives, *prior(trust))
    noise = weights[-1] + LEAST_NOISE * weights.sum()
    return weights[:-1].reshape(len(labelled), len(KINDS)), float(noise)
