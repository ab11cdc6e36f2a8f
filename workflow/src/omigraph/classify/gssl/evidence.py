"""Kernel weights and label noise that maximise the marginal likelihood of the labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from omigraph.classify.gssl.kernels import KINDS, Cohort, Points, view_kernels
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.core.randomness import subsample

DIMENSION_SAMPLES = 200
# Labels that the kernels explain perfectly would take the noise to 0, and the fit past precision.
LEAST_NOISE = 1e-4
MAX_STEPS = 30
# The search ends when a step promises less than this gain in log probability.
TOLERANCE = 0.02

# From weights to the log likelihood's gradient in their logarithms, and its information matrix.
Derivatives = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def most_probable(
    derivatives: Derivatives, median: np.ndarray, covariance: np.ndarray
) -> np.ndarray:
    """Positive weights under a log-normal prior with this median and covariance of logarithms.

    Newton's method. Adding the gradient's size to the Hessian bounds the early steps, and steps
    shorten whenever one turns back.
    """
    precision, shift = np.linalg.inv(covariance), np.zeros(len(median))
    length, step = 1.0, np.zeros(len(median))
    for _ in range(MAX_STEPS):
        gradient, hessian = derivatives(median * np.exp(shift))
        gradient = gradient - precision @ shift
        length = length / 2 if gradient @ step < 0 else min(1.25 * length, 1)
        step = length * np.linalg.solve(
            hessian + precision + np.diag(np.abs(gradient)) / 2, gradient
        )
        shift += step
        if gradient @ step < 2 * TOLERANCE:
            break
    return np.asarray(median * np.exp(shift))


def effective_dimensions(points: Points) -> float:
    """The number of dimensions over which a view spreads, were it spread evenly."""
    some = points.reduced[subsample(len(points.reduced), DIMENSION_SAMPLES)]
    products = (some @ some.T)[np.triu_indices(len(some), 1)] / some.shape[1]
    return float(1 / (np.mean(products**2, dtype=float) + 1e-6))


def prior(dimensions: np.ndarray, parameters: GSSLParameters) -> tuple[np.ndarray, np.ndarray]:
    """The median weights and the covariance of their logarithms. The noise comes last.

    In many dimensions all samples are about equally far apart. Such a view's kernels look like
    label noise, and a few labels cannot tell that they are useless, so it starts lower.
    """
    views = 1 / (1 + dimensions / parameters.diffuse_dimensions)
    view_priors = np.outer(views, parameters.kernel_shares)
    view, kind = np.divmod(np.arange(view_priors.size), len(KINDS))
    covariance = np.eye(len(view) + 1)
    covariance[:-1, :-1] = (
        parameters.view_sd**2 * (view[:, None] == view)
        + parameters.kind_sd**2 * (kind[:, None] == kind)
        + parameters.kernel_sd**2 * np.eye(len(view))
    )
    shares = (1 - parameters.noise_share) * view_priors / view_priors.sum()
    return np.append(shares, parameters.noise_share), covariance


@dataclass(frozen=True)
class Weights:
    """`kernels` has a weight for each view and kind. With `propagation`, only fine graphs count."""

    kernels: np.ndarray
    noise: float
    propagation: bool = False


def kernel_weights(
    labelled: Cohort, targets: np.ndarray, dimensions: np.ndarray, parameters: GSSLParameters
) -> Weights:
    """The most probable weights, given centred class indicators and the views' dimensions.

    Two models compete. In one every kernel has a say. In the other the labels follow the fine
    graphs alone, as on interleaved spirals, which a few labels could never pull the first towards.
    Neighbours say less in more dimensions, so a view's odds of that fall with their cube.
    """
    n = len(targets)
    kernels = [kernel for points in labelled for kernel in view_kernels(points, points)]
    parts = np.array([*kernels, np.eye(n)], float)
    freedom = max(int(np.count_nonzero(targets.any(axis=0))) - 1, 1)
    targets = targets / (np.sqrt(np.sum(targets**2) / n / freedom) or 1)

    def factor(weights: np.ndarray) -> np.ndarray:
        covariance = np.tensordot(weights, parts, 1) + 1
        covariance.flat[:: n + 1] += LEAST_NOISE * weights.sum()
        return np.linalg.cholesky(covariance)

    def log_likelihood(weights: np.ndarray) -> float:
        """At the best common scale of the weights."""
        root = factor(weights)
        squares = np.sum(solve_triangular(root, targets, lower=True) ** 2) + 1e-300
        return float(-freedom * (n * np.log(squares) / 2 + np.log(root.diagonal()).sum()))

    def derivatives(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # The Hessian is the average information of restricted maximum likelihood.
        inverse = lapack.dpotri(factor(weights).T)[0]
        inverse += np.triu(inverse, 1).T
        dual = inverse @ targets
        pulls = weights[:, None, None] * (parts @ dual)
        gradient = np.tensordot(pulls, dual) - freedom * weights * np.tensordot(parts, inverse)
        return gradient / 2, np.tensordot(pulls, inverse @ pulls, ((1, 2), (1, 2))) / 2

    median, covariance = prior(dimensions, parameters)
    mixed = most_probable(derivatives, median, covariance)
    shift = np.log(mixed / median)
    posterior = log_likelihood(mixed) - shift @ np.linalg.solve(covariance, shift) / 2
    odds = np.minimum(2 / dimensions, 1) ** 3
    fine = mixed[:-1] * np.outer(odds, np.array(KINDS) == "fine graph").ravel()
    noisy = (np.append(fine / fine.sum(), noise) for noise in parameters.propagation_noises)
    fine = max(noisy, key=log_likelihood)
    against = np.exp(min(posterior - log_likelihood(fine), 700))
    propagation = bool(parameters.propagation_odds * odds.max() > against)
    weights = fine if propagation else mixed
    noise = weights[-1] + LEAST_NOISE * weights.sum()
    return Weights(weights[:-1].reshape(len(labelled), len(KINDS)), float(noise), propagation)
