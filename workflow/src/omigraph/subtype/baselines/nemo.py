"""The `NEMO` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.core.settings import setting
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.snf import affinity, neighbour_count
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.spectral_cut import spectral_cut
from omigraph.subtype.clustering import Clustering


class NEMO(Subtyper):
    """NEMO (Rappoport and Shamir 2019): neighbour graphs, averaged over shared views.

    It clusters every sample that has at least one view.
    """

    _partial = True

    _: KW_ONLY
    n_neighbors: int | None = setting(
        None, "A neighbourhood's size; None for a sixth of the samples.", minimum=2
    )

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        network, samples = average_network(views, self.n_neighbors), all_samples(views)
        ks = self._candidates(len(samples))
        return spectral_cut(samples, network, self.n_clusters, ks, by_gap=True)


def average_network(views: Sequence[Prepared], neighbours: int | None = None) -> np.ndarray:
    """Over `all_samples`. A pair that shares no view gets the mean of the other pairs."""
    samples = all_samples(views)
    n = len(samples)
    require_memory(f"nemo on {n:,} samples", 4 * 6 * n**2)
    total = np.zeros((n, n), np.float32)
    present = np.zeros((n, len(views)), np.float32)
    for number, view in enumerate(views):
        rows = np.searchsorted(samples, view.samples)
        present[rows, number] = 1
        total[np.ix_(rows, rows) if len(rows) < n else ...] += _relative(view.values, neighbours)
    total = total + total.T
    shared = present @ present.T
    total /= np.maximum(shared, 1)
    if pairs := np.count_nonzero(shared) - n:
        total[shared == 0] = (total.sum(dtype=float) - total.trace(dtype=float)) / pairs
    return total


def _relative(values: np.ndarray, neighbours: int | None) -> np.ndarray:
    """Each row's largest affinities, its own and any ties included, scaled to sum 1."""
    count = neighbour_count(neighbours or len(values) / 6, len(values))
    network = affinity(squared_euclidean(values), count)
    network *= network >= np.partition(network, -count, axis=1)[:, [-count]]
    network /= network.sum(axis=1, keepdims=True)
    return network
