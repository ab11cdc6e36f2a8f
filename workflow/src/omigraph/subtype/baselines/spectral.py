"""The `Spectral` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.core.settings import setting
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.snf import affinity, neighbour_count
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.spectral_cut import spectral_cut
from omigraph.subtype.clustering import Clustering


class Spectral(Subtyper):
    """Spectral clustering of the concatenated views, with SNF's kernel."""

    _: KW_ONLY
    n_neighbors: int = setting(20, "A neighbourhood's size.", minimum=2)

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        samples = views[0].samples
        require_memory(f"spectral on {len(samples):,} samples", 24 * len(samples) ** 2)
        count = neighbour_count(self.n_neighbors, len(samples))
        network = affinity(squared_euclidean(np.hstack([view.values for view in views])), count)
        return spectral_cut(samples, network, self.n_clusters, self._candidates(len(samples)))
