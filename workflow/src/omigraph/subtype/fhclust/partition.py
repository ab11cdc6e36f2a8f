"""Fuzzy c-means (Bezdek 1981) with exponent 3/2, started from a cut of the dendrogram."""

import numpy as np

from omigraph.subtype.lloyd import centres, indicators, kmeans, lloyd

STARTS = 6
MAX_ROUNDS = 60


def crisp_partitions(
    points: np.ndarray, branches: np.ndarray, rng: np.random.Generator, others: int
) -> list[np.ndarray]:
    """The dendrogram's `branches` and other starts, each settled by k-means; tightest first."""
    k = int(branches.max()) + 1
    settled = [lloyd(points, branches), *(kmeans(points, k, rng, 1) for _ in range(others))]
    return [labels for labels, _ in sorted(settled, key=lambda result: result[1])]


def fuzzy_centres(points: np.ndarray, branches: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The centres of the tightest fuzzy partition."""
    starts = crisp_partitions(points, branches, rng, STARTS)
    fits = (_c_means(points, centres(points, labels)) for labels in starts)
    return min(fits, key=lambda fit: fit[1])[0]


def grades(points: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Each unit-length point's memberships, which sum to 1."""
    closeness = _squares(points, means) ** -2
    return closeness / closeness.sum(axis=1, keepdims=True)


def filled(memberships: np.ndarray, least: int) -> np.ndarray:
    """Memberships under which each cluster is the first choice of `least` samples or more.

    A cluster that is short takes the samples that belong to it most, from those that can spare any.
    """
    memberships, k = memberships.copy(), memberships.shape[1]
    labels = memberships.argmax(axis=1)
    while (sizes := np.bincount(labels, minlength=k)).min() < least:
        short = sizes.argmin()
        taken = np.where(sizes[labels] > least, memberships[:, short], -1).argmax()
        labels[taken] = short
        memberships[taken] = (memberships[taken] + 1.01 * indicators(labels[[taken]], k)[0]) / 2.01
    return memberships


def _squares(points: np.ndarray, means: np.ndarray) -> np.ndarray:
    return np.maximum(1 + (means * means).sum(axis=1) - points @ (2 * means.T), 1e-6)


def _c_means(points: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, float]:
    for _ in range(MAX_ROUNDS):
        weights = grades(points, means)
        weights *= np.sqrt(weights)
        means, previous = weights.T @ points / weights.sum(axis=0)[:, None], means
        if np.abs(means - previous).max() < 1e-3:
            break
    return means, float((weights * _squares(points, means)).sum())
