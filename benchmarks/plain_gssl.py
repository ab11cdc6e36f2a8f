"""GSSL as published, in plain SciPy, one fold at a time: a peer for speed and an oracle for tests.

Only the inner folds come from omigraph, so that both choose c on the same ones.
"""

import numpy as np
from scipy import linalg, optimize, stats
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from omigraph.classify.splits import cross_validation


def p_values(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    groups = [values[y == label] for label in np.unique(y[y >= 0])]
    return (stats.ttest_ind if len(groups) == 2 else stats.f_oneway)(*groups).pvalue


def all_reached(distances: np.ndarray, labelled: np.ndarray, bandwidth: float) -> bool:
    component = connected_components(distances <= bandwidth, directed=False)[1]
    return bool(np.isin(component, component[labelled]).all())


def least_bandwidth(distances: np.ndarray, labelled: np.ndarray) -> float:
    """Algorithm 1: bisection among the candidates."""
    candidates = np.sort(distances[~labelled][:, labelled].min(axis=1))
    low, high = 0, len(candidates) - 1
    while low < high:
        middle = (low + high) // 2
        if all_reached(distances, labelled, candidates[middle]):
            high = middle
        else:
            low = middle + 1
    return candidates[low]


def graph(values: np.ndarray, y: np.ndarray, connected: bool = False) -> np.ndarray:
    distances = squareform(pdist(values[:, p_values(values, y) < 0.05], "sqeuclidean"))
    if connected:
        bandwidth = 2 * np.sort(distances, axis=1)[:, 1].max()
    else:
        bandwidth = least_bandwidth(distances, y >= 0)
    return np.where(distances <= bandwidth, np.exp(-distances / bandwidth), 0)


def targets(y: np.ndarray, classes: int) -> np.ndarray:
    indicators = (y[:, None] == np.arange(classes)).astype(float)
    return indicators[:, 1:] - indicators[:, :1] if classes == 2 else indicators


def scores(laplacians: list[np.ndarray], wanted: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Eq. 9."""
    system = np.eye(len(wanted)) + sum(b * one for b, one in zip(beta, laplacians, strict=True))
    return linalg.solve(system, wanted, assume_a="pos")


def best_beta(laplacians: list[np.ndarray], wanted: np.ndarray, c: float) -> np.ndarray:
    """Eq. 10, by a generic solver that is given the gradient."""

    def objective(shares: np.ndarray) -> tuple[float, np.ndarray]:
        found = scores(laplacians, wanted, c * shares)
        roughness = np.array([np.sum(found * (one @ found)) for one in laplacians])
        return np.sum(wanted * found), -c * roughness

    count = len(laplacians)
    result = optimize.minimize(
        objective,
        np.full(count, 1 / count),
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints=optimize.LinearConstraint(np.ones(count), 1, 1),
        tol=1e-9,
    )
    return c * result.x.round(10)


def decide(found: np.ndarray) -> np.ndarray:
    return (found[:, 0] > 0).astype(int) if found.shape[1] == 1 else found.argmax(axis=1)


def fit(
    graphs: list[np.ndarray], y: np.ndarray, classes: int, seed: int, fixed: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """F and beta, with c chosen on five inner folds."""
    laplacians = [np.diag(one.sum(axis=1)) - one for one in graphs]
    degrees = np.concatenate([one.sum(axis=1) for one in graphs])
    candidates = 1 / np.geomspace(0.5 * degrees.min(), 0.5 * (degrees.min() + degrees.max()), 8)

    def run(seen: np.ndarray, c: float) -> tuple[np.ndarray, np.ndarray]:
        wanted = targets(seen, classes)
        beta = np.full(len(graphs), c / len(graphs)) if fixed else best_beta(laplacians, wanted, c)
        return scores(laplacians, wanted, beta), beta

    def right(c: float) -> int:
        return sum(
            np.sum(decide(run(split.labelling(y), c)[0])[split.test] == y[split.test])
            for split in cross_validation(y, 5, [0], seed)
        )

    return run(y, max(candidates, key=right))
