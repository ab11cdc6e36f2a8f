"""k-means, without the start-up time of scikit-learn."""

import numpy as np

MAX_ROUNDS = 100


def indicators(labels: np.ndarray, k: int | None = None) -> np.ndarray:
    """A float32 column of 0 and 1 for each of the labels 0..k-1."""
    return (labels[:, None] == np.arange(k or labels.max() + 1)).astype(np.float32)


def centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean point of each of the labels 0..k-1."""
    members = indicators(labels)
    return members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None]


def lloyd(points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, float]:
    """Improve labels 0..k-1 until none moves; also give the within-cluster sum of squares."""
    k = int(labels.max()) + 1
    norms = np.einsum("ij,ij->i", points, points)
    for _ in range(MAX_ROUNDS):
        moved, squares = _assign(points, norms, centres(points, labels), k)
        if np.array_equal(moved, labels):
            break
        labels = moved
    return labels, float(squares.sum())


def kmeans(
    points: np.ndarray, k: int, rng: np.random.Generator, starts: int = 10
) -> tuple[np.ndarray, float]:
    """The best of several k-means++ starts: labels 0..k-1, all in use, and their sum of squares."""
    norms = np.einsum("ij,ij->i", points, points)
    seeded = (_assign(points, norms, _seeds(points, norms, k, rng), k)[0] for _ in range(starts))
    return min((lloyd(points, labels) for labels in seeded), key=lambda result: result[1])


def _squares(points: np.ndarray, norms: np.ndarray, means: np.ndarray) -> np.ndarray:
    return np.maximum(norms[:, None] - points @ (2 * means.T) + (means * means).sum(axis=1), 0)


def _assign(
    points: np.ndarray, norms: np.ndarray, means: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest mean and squared distance; an empty cluster takes the farthest point."""
    squares = _squares(points, norms, means)
    labels = squares.argmin(axis=1)
    nearest = squares[np.arange(len(points)), labels]
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        farthest = np.where(np.bincount(labels)[labels] > 1, nearest, -1).argmax()
        labels[farthest], nearest[farthest] = empty, 0
    return labels, nearest


def _seeds(points: np.ndarray, norms: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: each new seed is the best of a few, drawn by squared distance."""
    chosen = [int(rng.integers(len(points)))]
    nearest = _squares(points, norms, points[chosen])[:, 0]
    for _ in range(k - 1):
        total = np.cumsum(nearest, dtype=np.float64)
        tries = np.searchsorted(total, rng.random(2 + int(np.log(k))) * total[-1])
        options = np.minimum(_squares(points, norms, points[tries]), nearest[:, None])
        best = options.sum(axis=0).argmin()
        chosen.append(int(tries[best]))
        nearest = options[:, best]
    return points[chosen]
