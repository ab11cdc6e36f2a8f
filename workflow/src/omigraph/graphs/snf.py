"""Similarity network fusion (Wang et al. 2014), with the arithmetic of SNFtool 2.3.1.

A round replaces each view's network P_v by S_v mean(other P) S_v', where S_v has K entries per
row. Keeping S_v sparse and computing one triangle takes 1.5 K n^2 products in place of 2 n^3.
"""

from collections.abc import Sequence

import numpy as np

from omigraph.core.compiled import kernel
from omigraph.core.limits import require_memory
from omigraph.core.parallel import blocks, thread_map
from omigraph.graphs.distances import nearest, squared_euclidean

ROUNDS = 30

_TINY = float(np.finfo(float).eps)
_PANEL = 64  # Columns worked on at once, so that they stay in the cache.
_CACHE_LINE = 64


def neighbour_count(wanted: float, samples: int) -> int:
    """`wanted` rounded as R does, and kept within what the cohort allows."""
    return max(1, min(max(round(wanted), 2), samples - 1))


def affinity(distances: np.ndarray, neighbours: int) -> np.ndarray:
    """The normal density at each squared distance d_ij, with sd (m_i + m_j + d_ij) / 6.

    m_i is the mean d from i to its nearest `neighbours`. The result is float32.
    """
    distances = np.asarray(distances, np.float32)
    count = min(neighbours, len(distances) - 1)
    # A sample's distance to itself is among these, and adds nothing.
    closest = nearest(distances.__getitem__, len(distances), count + 1)[1]
    means = closest.sum(axis=1) / max(count, 1) + _TINY
    result = np.empty_like(distances)

    def fill(rows: slice) -> None:
        sd = (means[rows, None] + means + distances[rows]) / 6
        result[rows] = np.exp(-0.5 * (distances[rows] / sd) ** 2) / (sd * (2 * np.pi) ** 0.5)

    thread_map(fill, blocks(len(distances), _PANEL))
    return result


def fused_network(
    matrices: Sequence[np.ndarray], neighbours: int | None = None, rounds: int = ROUNDS
) -> np.ndarray:
    """The fusion of views with the same samples in rows; by default with n/10 neighbours."""
    n = len(matrices[0])
    require_memory(f"SNF on {n:,} samples", 4 * n**2 * (2.5 * len(matrices) + 4))
    count = neighbour_count(neighbours or n / 10, n)
    return fuse([affinity(squared_euclidean(m), count) for m in matrices], count, rounds)


def fuse(affinities: Sequence[np.ndarray], neighbours: int, rounds: int = ROUNDS) -> np.ndarray:
    """One symmetric float32 network from symmetric ones. A single view is only normalised."""
    networks = [_normalise(np.array(matrix, np.float32, order="C")) for matrix in affinities]
    if len(networks) == 1:
        return networks[0]
    strongest = [_strongest(network, neighbours) for network in networks]
    total, halfway = np.empty_like(networks[0]), np.empty_like(networks[0])
    for _ in range(rounds):
        _add_up(networks, total)
        for network, (columns, weights) in zip(networks, strongest, strict=True):
            # Normalising undoes any factor, so the others' sum serves for their mean.
            np.subtract(total, network, out=network)
            _spread(columns, weights, network, halfway, symmetric=False)
            _spread(columns, weights, halfway, network, symmetric=True)
            _normalise(network)
    return _normalise(_add_up(networks, total))


def _add_up(networks: list[np.ndarray], total: np.ndarray) -> np.ndarray:
    np.add(networks[0], networks[1], out=total)
    for network in networks[2:]:
        total += network
    return total


def _normalise(network: np.ndarray) -> np.ndarray:
    """In place: half of each row's weight on the diagonal and half off it, then symmetrised."""
    np.fill_diagonal(network, 0)
    sums = network.sum(axis=1)
    factors = 0.25 / np.where(sums > 0, sums, 1)
    for rows in blocks(len(network), _PANEL):
        network[rows] *= factors[rows, None] + factors
    np.fill_diagonal(network, 0.5)
    return network


def _strongest(network: np.ndarray, neighbours: int) -> tuple[np.ndarray, np.ndarray]:
    """Columns and weights of S: each row's largest entries scaled to sum 1."""
    columns = nearest(lambda rows: -network[rows], len(network), neighbours)[0]
    columns = np.sort(columns).astype(np.uint32)
    weights = np.take_along_axis(network, columns, axis=1)
    return columns, weights / weights.sum(axis=1, keepdims=True)


def _spread(
    columns: np.ndarray, weights: np.ndarray, source: np.ndarray, out: np.ndarray, symmetric: bool
) -> None:
    """out = S source'. Where that is known to be symmetric, one triangle is mirrored."""

    def fill(part: slice) -> None:
        first = part.start if symmetric else 0
        width = part.stop - part.start
        panel = _aligned_panel(len(source))
        panel[:, :width] = source[part].T
        product = _spread_panel(columns[first:], weights[first:], panel)[:, :width]
        if symmetric:
            corner = product[:width]
            corner[:] = (corner + corner.T) / 2
            out[part, first:] = product.T
        out[first:, part] = product

    thread_map(fill, blocks(len(source), _PANEL))


def _aligned_panel(rows: int) -> np.ndarray:
    """Zeros whose rows start on cache lines, which halves the lines that the sums must fetch."""
    spare = np.zeros(rows * _PANEL + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + rows * _PANEL].reshape(rows, _PANEL)


@kernel(fastmath=True)
def _spread_panel(columns: np.ndarray, weights: np.ndarray, panel: np.ndarray) -> np.ndarray:
    """weights[i] @ panel[columns[i]] for each i, four terms at a time to spare the stores."""
    product = np.zeros((len(columns), _PANEL), np.float32)
    whole = columns.shape[1] // 4 * 4
    for i in range(len(columns)):
        for k in range(0, whole, 4):
            a, b, c, d = columns[i, k], columns[i, k + 1], columns[i, k + 2], columns[i, k + 3]
            s, t, u, v = weights[i, k], weights[i, k + 1], weights[i, k + 2], weights[i, k + 3]
            for j in range(_PANEL):
                product[i, j] += (
                    s * panel[a, j] + t * panel[b, j] + u * panel[c, j] + v * panel[d, j]
                )
        for k in range(whole, columns.shape[1]):
            for j in range(_PANEL):
                product[i, j] += weights[i, k] * panel[columns[i, k], j]
    return product
