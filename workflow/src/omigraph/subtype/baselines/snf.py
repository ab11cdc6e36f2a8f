"""SNF (Wang et al. 2014): spectral clustering of the fused network."""

from collections.abc import Mapping, Sequence
from typing import Any

from omigraph.graphs.snf import ROUNDS, fused_network
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Clustering
from omigraph.subtype.baselines.spectral_cut import spectral_cut


def cluster(
    views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """Cluster samples that have every view."""
    network = fused_network(
        [view.values for view in views],
        settings.get("neighbours"),
        settings.get("snf_rounds", ROUNDS),
    )
    return spectral_cut(views[0].samples, network, k, settings)
