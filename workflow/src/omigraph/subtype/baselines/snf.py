"""The `SNF` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from omigraph.core.settings import setting
from omigraph.graphs.snf import ROUNDS, fused_network
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.spectral_cut import spectral_cut
from omigraph.subtype.clustering import Clustering


class SNF(Subtyper):
    """SNF (Wang et al. 2014): spectral clustering of the fused network."""

    _: KW_ONLY
    n_neighbors: int | None = setting(
        None, "A neighbourhood's size; None for a tenth of the samples.", minimum=2
    )
    n_rounds: int = setting(ROUNDS, "The rounds of fusion.", minimum=1)

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        network = fused_network([view.values for view in views], self.n_neighbors, self.n_rounds)
        return spectral_cut(
            views[0].samples, network, self.n_clusters, self._candidates(len(network))
        )
