"""Kernel weights and label noise that maximise the marginal likelihood of the labels."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from omigraph.classify.gssl.kernels import KINDS, Cohort, Points, view_kernels
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.core.randomness import subsample

DIMENSION_SAMPLES = 200
# Labels that the kernels explain perfectly would take the noise to 0, and the fit past precision.
LEAST_NOISE = 1e-4
MAX_STEPS = 30
TOLERANCE = 0.03

# From weights to the log likelihood's gradient in their logarithms, and its information matrix.
Derivatives = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def most_probable(
    derivatives: Derivatives, median: np.ndarray, covariance: np.ndarray
) -> np.ndarray:
    """Positive weights under a log-normal prior with this median and covariance of logarithms.

    Newton's method. Adding the gradient's size to the Hessian bounds the early steps.
    """
    precision, shift = np.linalg.inv(covariance), np.zeros(len(median))
    for _ in range(MAX_STEPS):
        gradient, hessian = derivatives(median * np.exp(shift))
        gradient = gradient - precision @ shift
        step = np.linalg.solve(hessian + precision + np.diag(np.abs(gradient)) / 2, gradient)
        shift += step
        if np.abs(step).max() < TOLERANCE:
            break
    return np.asarray(median * np.exp(shift))


def prior_weights(points: Points, parameters: GSSLParameters) -> np.ndarray:
    """A view's prior weight for each of KINDS, which falls as its samples become equidistant.

    Its kernels then look like label noise, and a few labels cannot tell that they are useless.
    """
    some = points.reduced[subsample(len(points.reduced), DIMENSION_SAMPLES)]
    products = (some @ some.T)[np.triu_indices(len(some), 1)] / some.shape[1]
    dimensions = 1 / (np.mean(products**2, dtype=float) + 1e-6)
    return np.divide(parameters.kernel_shares, 1 + dimensions / parameters.diffuse_dimensions)


def prior(view_priors: np.ndarray, parameters: GSSLParameters) -> tuple[np.ndarray, np.ndarray]:
    """The median weights and the covariance of their logarithms. The noise comes last."""
    view, kind = np.divmod(np.arange(view_priors.size), len(KINDS))
    covariance = np.eye(len(view) + 1)
    covariance[:-1, :-1] = (
        parameters.view_sd**2 * (view[:, None] == view)
        + parameters.kind_sd**2 * (kind[:, None] == kind)
        + parameters.kernel_sd**2 * np.eye(len(view))
    )
    shares = (1 - parameters.noise_share) * view_priors / view_priors.sum()
    return np.append(shares, parameters.noise_share), covariance


def kernel_weights(
    labelled: Cohort, targets: np.ndarray, view_priors: np.ndarray, parameters: GSSLParameters
) -> tuple[np.ndarray, float]:
    """A weight for each view and kind of kernel, and the noise, given centred class indicators.

    `view_priors` has a row of `prior_weights` for each view.
    """
    n = len(targets)
    gathered = (points.gathered() for points in labelled)
    kernels = [kernel for points in gathered for kernel in view_kernels(points, points)]
    parts = np.array([*kernels, np.eye(n)], float)
    freedom = max(np.count_nonzero(targets.any(axis=0)) - 1, 1)
    targets = targets / (np.sqrt(np.sum(targets**2) / n / freedom) or 1)

    def derivatives(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # The Hessian is the average information of restricted maximum likelihood.
        covariance = np.tensordot(weights, parts, 1) + 1
        covariance.flat[:: n + 1] += LEAST_NOISE * weights.sum()
        inverse = lapack.dpotri(np.linalg.cholesky(covariance).T)[0]
        inverse += np.triu(inverse, 1).T
        dual = inverse @ targets
        pulls = weights[:, None, None] * (parts @ dual)
        gradient = np.tensordot(pulls, dual) - freedom * weights * np.tensordot(parts, inverse)
        return gradient / 2, np.tensordot(pulls, inverse @ pulls, ((1, 2), (1, 2))) / 2

    weights = most_probable(derivatives, *prior(view_priors, parameters))
    noise = weights[-1] + LEAST_NOISE * weights.sum()
    return weights[:-1].reshape(len(labelled), len(KINDS)), float(noise)
