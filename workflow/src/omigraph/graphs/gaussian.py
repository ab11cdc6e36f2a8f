"""The GSSL paper's Gaussian graphs and their two bandwidths, from dense squared distances."""

import numpy as np

from omigraph.graphs.distances import nearest

FACTOR = 2.0
# Distances come from float32 values, so equal ones can differ by this share.
ROUNDING = 1e-6


def connected_bandwidth(distances: np.ndarray, factor: float = FACTOR) -> float:
    """Eq. 13: `factor` times the largest distance of a sample from its nearest neighbour."""
    return factor * float(_without_self(distances).min(axis=1).max())


def disconnected_bandwidth(distances: np.ndarray, labelled: np.ndarray) -> float:
    """Algorithm 1's epsilon*: the least candidate that links every sample to a labelled one.

    The candidates are the unlabelled samples' distances from their nearest labelled ones. In place
    of the paper's bisection, a spanning tree grows from the labelled samples: its longest edge is
    the least bandwidth that will do. Without candidates, each sample gets one neighbour.
    """
    if labelled.all() or not labelled.any():
        return connected_bandwidth(distances, 1)
    candidates = distances[np.ix_(~labelled, labelled)].min(axis=1)
    between = distances[np.ix_(~labelled, ~labelled)]
    gaps, waiting, longest = candidates.copy(), np.ones(len(candidates), bool), 0.0
    for _ in candidates:
        joining = np.where(waiting, gaps, np.inf).argmin()
        longest, waiting[joining] = max(longest, gaps[joining]), False
        np.minimum(gaps, between[joining], out=gaps)
    return float(candidates[candidates * (1 + ROUNDING) >= longest].min())


def kernel(distances: np.ndarray, bandwidth: float) -> np.ndarray:
    """exp(-d / bandwidth) for every pair. At a bandwidth of 0, only equal samples are alike."""
    return np.exp(-distances / bandwidth) if bandwidth else (distances == 0).astype(float)


def gaussian_graph(
    distances: np.ndarray, bandwidth: float, neighbours: int | None = None
) -> np.ndarray:
    """Eq. 11, with a diagonal of ones.

    An edge joins samples within the bandwidth or, given `neighbours`, samples that are each among
    that many nearest of the other.
    """
    if neighbours is None:
        return kernel(distances, bandwidth) * (distances <= bandwidth * (1 + ROUNDING))
    edges = np.eye(len(distances), dtype=bool)
    columns, _ = nearest(_without_self(distances).__getitem__, len(edges), neighbours)
    np.put_along_axis(edges, columns, True, axis=1)
    return kernel(distances, bandwidth) * (edges & edges.T)


def laplacian(graph: np.ndarray) -> np.ndarray:
    """D - W."""
    return np.diag(graph.sum(axis=1)) - graph


def _without_self(distances: np.ndarray) -> np.ndarray:
    return np.where(np.eye(len(distances), dtype=bool), np.inf, distances)
