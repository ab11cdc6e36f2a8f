"""The `FHClustPaper` subtyper."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY
from functools import reduce

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.core.settings import setting
from omigraph.graphs.closure import closure, dendrogram
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.lukasiewicz import lukasiewicz
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.published.cutting import cut_consensus, dispersion_elbow
from omigraph.subtype.published.memberships import MEMBERSHIPS


class FHClustPaper(Subtyper):
    """FH-Clust as its paper describes it (Ciaramella, Nardone and Staiano 2020).

    Per view: memberships, their Lukasiewicz similarity, and its min-transitive closure. The
    consensus is the closure of the views' element-wise maximum, and its dendrogram is cut at the
    elbow. This is single linkage, so on noisy data it cuts off outliers.
    """

    _: KW_ONLY
    membership: str = setting("minmax", "What maps each feature to [0, 1].", choices=MEMBERSHIPS)
    exponent: float = setting(1, "The Lukasiewicz similarity's exponent p.", exclusiveMinimum=0)
    similarity: str = setting(
        "lukasiewicz", "The similarity between two samples.", choices=("lukasiewicz", "euclidean")
    )

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        samples, k = views[0].samples, self.n_clusters
        require_memory(f"fhclust_paper on {len(samples):,} samples", 32 * len(samples) ** 2)
        combined = consensus(self.relation(view.values) for view in views)
        tree = dendrogram(combined)
        criterion: dict[int, float] = {}
        if k is None:
            k, criterion = dispersion_elbow(combined, tree, self._candidates(len(samples)))
        return cut_consensus(samples, combined, tree, k, criterion)

    def relation(self, z_scores: np.ndarray) -> np.ndarray:
        """A view's fuzzy relation. The Euclidean variant is 1 - distance / the largest distance."""
        if self.similarity == "euclidean":
            distances = np.sqrt(squared_euclidean(z_scores))
            return 1 - distances / (distances.max() or 1)
        memberships = MEMBERSHIPS[self.membership](z_scores)
        return lukasiewicz(memberships, exponent=self.exponent)


def consensus(relations: Iterable[np.ndarray]) -> np.ndarray:
    """The closure of the maximum of the relations' closures. The last closure does for all."""
    return closure(reduce(np.maximum, relations))
