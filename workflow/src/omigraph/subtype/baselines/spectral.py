"""Spectral clustering of the concatenated views, with SNF's kernel."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.snf import affinity, neighbour_count
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Clustering
from omigraph.subtype.baselines.spectral_cut import spectral_cut

NEIGHBOURS = 20


def cluster(
    views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """Cluster samples that have every view."""
    samples = views[0].samples
    require_memory(f"spectral on {len(samples):,} samples", 24 * len(samples) ** 2)
    count = neighbour_count(settings.get("neighbours") or NEIGHBOURS, len(samples))
    network = affinity(squared_euclidean(np.hstack([view.values for view in views])), count)
    return spectral_cut(samples, network, k, settings)
