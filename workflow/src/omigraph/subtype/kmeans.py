"""k-means that always gives k clusters, with all its starts advancing in one matrix product."""

import numpy as np

_MAX_STEPS = 100


def assign(costs: np.ndarray) -> np.ndarray:
    """Each row's cheapest column. An unused column takes the worst-placed row that can be spared."""
    labels = costs.argmin(axis=1)
    sizes = np.bincount(labels, minlength=costs.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        row = np.where(sizes[labels] > 1, costs.min(axis=1), -np.inf).argmax()
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels


def kmeans(
    points: np.ndarray, k: int, rng: np.random.Generator, starts: int = 10
) -> tuple[np.ndarray, float]:
    """Labels 0..k-1 and their within-cluster sum of squares: the best of Lloyd's from k-means++."""
    norms = np.einsum("ij,ij->i", points, points)
    centres = _seed_centres(points, norms, k, rng, starts)
    labels = np.full((starts, len(points)), -1)
    inertia = np.zeros(starts)
    moving = np.arange(starts)
    for _ in range(_MAX_STEPS):
        costs = _costs(points, norms, centres[moving])
        update = costs.argmin(axis=1)
        members = update[:, None, :] == np.arange(k)[:, None]
        for start in np.flatnonzero(~members.any(axis=2).all(axis=1)):
            update[start] = assign(costs[start].T)
            members[start] = update[start] == np.arange(k)[:, None]
        inertia[moving] = costs.min(axis=1).sum(axis=1, dtype=float)
        changed = (update != labels[moving]).any(axis=1)
        labels[moving] = update
        moving, members = moving[changed], members[changed]
        if not len(moving):
            break
        sums = members.reshape(-1, len(points)).astype(points.dtype) @ points
        centres[moving] = sums.reshape(len(moving), k, -1) / members.sum(axis=2, keepdims=True)
    best = inertia.argmin()
    return labels[best], float(inertia[best])


def _costs(points: np.ndarray, norms: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Squared distances, as starts x centres x points."""
    flat = centres.reshape(-1, points.shape[1])
    costs = (-2 * flat) @ points.T
    costs += norms
    costs += np.einsum("ij,ij->i", flat, flat)[:, None]
    return np.maximum(costs, 0, out=costs).reshape(*centres.shape[:2], -1)


def _seed_centres(
    points: np.ndarray, norms: np.ndarray, k: int, rng: np.random.Generator, starts: int
) -> np.ndarray:
    """Greedy k-means++: each centre is the best of a few points drawn by squared distance."""
    every = np.arange(starts)
    chosen = [rng.integers(len(points), size=starts)]
    nearest = _costs(points, norms, points[chosen[0][:, None]])[:, 0]
    for _ in range(1, k):
        mass = nearest.cumsum(axis=1, dtype=float)
        draws = rng.random((starts, 2 + int(np.log(k)))) * mass[:, -1:]
        tried = (mass[:, None, :] < draws[:, :, None]).sum(axis=2)
        after = np.minimum(_costs(points, norms, points[tried]), nearest[:, None])
        best = after.sum(axis=2).argmin(axis=1)
        chosen.append(tried[every, best])
        nearest = after[every, best]
    return points[np.stack(chosen, axis=1)]
