"""FH-Clust as its paper describes it (Ciaramella, Nardone and Staiano 2020).

Per view: memberships, their Lukasiewicz similarity, and its min-transitive closure. The consensus
is the closure of the views' element-wise maximum, and its dendrogram is cut at the elbow. This is
single linkage, so on noisy data it cuts off outliers.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.graphs.closure import closure, dendrogram
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.lukasiewicz import lukasiewicz
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Clustering, candidates
from omigraph.subtype.published.cutting import cut_consensus, dispersion_elbow
from omigraph.subtype.published.memberships import MEMBERSHIPS


def cluster(
    views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """Cluster samples that have every view."""
    samples = views[0].samples
    require_memory(f"fhclust_paper on {len(samples):,} samples", 32 * len(samples) ** 2)
    combined = consensus(similarity(view.values, settings) for view in views)
    tree = dendrogram(combined)
    criterion: dict[int, float] = {}
    if k is None:
        k, criterion = dispersion_elbow(combined, tree, candidates(len(samples), settings))
    return cut_consensus(samples, combined, tree, k, criterion)


def similarity(z_scores: np.ndarray, settings: Mapping[str, Any]) -> np.ndarray:
    """A view's fuzzy relation. The Euclidean variant is 1 - distance / the largest distance."""
    if settings.get("similarity") == "euclidean":
        distances = np.sqrt(squared_euclidean(z_scores))
        return 1 - distances / (distances.max() or 1)
    memberships = MEMBERSHIPS[settings.get("membership", "minmax")](z_scores)
    return lukasiewicz(memberships, exponent=settings.get("exponent", 1))


def consensus(relations: Iterable[np.ndarray]) -> np.ndarray:
    """The closure of the maximum of the relations' closures. The last closure does for all."""
    return closure(reduce(np.maximum, relations))
