"""Fuzzy c-means (Bezdek 1981) with exponent 3/2, and sums of squares between groups."""

import numpy as np

STARTS = 6
MAX_ROUNDS = 60


def indicators(labels: np.ndarray, k: int | None = None) -> np.ndarray:
    """A float32 column of 0 and 1 for each of the labels 0..k-1."""
    return (labels[:, None] == np.arange(k or labels.max() + 1)).astype(np.float32)


def centres(points: np.ndarray, labels: np.ndarray, k: int | None = None) -> np.ndarray:
    """The mean point of each of the labels 0..k-1."""
    members = indicators(labels, k)
    return members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None]


def between(points: np.ndarray, labels: np.ndarray) -> float:
    """The sum of squares between the groups."""
    if not len(points):
        return 0.0
    offsets = centres(points, labels) - points.mean(axis=0)
    return float(np.bincount(labels) @ np.square(offsets).sum(axis=1))


def memberships(squares: np.ndarray) -> np.ndarray:
    """From squared distances to the centres, which lie along the last axis."""
    closeness = np.square((squares.min(axis=-1, keepdims=True) + 1e-6) / (squares + 1e-6))
    return closeness / closeness.sum(axis=-1, keepdims=True)


def peaked(memberships: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row, moved towards its label just so far that the label has the largest membership."""
    own = indicators(labels, memberships.shape[1])
    lead = (memberships * own).sum(axis=1) - (memberships * (1 - own)).max(axis=1)
    added = np.maximum(1e-3 - lead, 0)[:, None]
    return (memberships + added * own) / (1 + added)


def c_means(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Each point's first choice in the tightest of STARTS fuzzy partitions, run side by side."""
    means = points[[_seeds(points, k, rng) for _ in range(STARTS)]]
    norms = np.einsum("ij,ij->i", points, points)[:, None]
    for _ in range(MAX_ROUNDS):
        squares = norms + np.square(means).sum(axis=2)[:, None] - 2 * points @ means.mT
        weights = memberships(np.maximum(squares, 0))
        weights *= np.sqrt(weights)
        means, previous = weights.mT @ points / weights.sum(axis=1)[..., None], means
        if np.abs(means - previous).max() < 2e-3:
            break
    return squares[(weights * squares).sum(axis=(1, 2)).argmin()].argmin(axis=1)


def _seeds(points: np.ndarray, k: int, rng: np.random.Generator) -> list[int]:
    """As in k-means++: each is drawn by its squared distance from those before."""
    chosen, nearest = [], np.full(len(points), 4.0)
    for draw in rng.random(k):
        total = np.cumsum(nearest)
        chosen.append(int(total.searchsorted(draw * total[-1])))
        nearest = np.minimum(nearest, np.square(points - points[chosen[-1]]).sum(axis=1))
    return chosen
