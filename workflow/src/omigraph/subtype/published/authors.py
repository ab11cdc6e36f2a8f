"""The `FHClustAuthors` subtyper."""

from collections.abc import Sequence

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.graphs.closure import compose, dendrogram
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.lukasiewicz import lukasiewicz
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.published.cutting import cut_consensus, dispersion_elbow


class FHClustAuthors(Subtyper):
    """FH-Clust as its authors' script of 2019 computes it, which differs from their paper.

    There are no memberships: S = 1 - mean |x - y| on z-scores. From A = I, each view's closure C
    gives A <- max(A, A o C), with o the max-min composition. That depends on the order of the
    views, which here is that of their names. Ward's linkage cuts 1 - A; k is the elbow of its
    dispersion over the partitions that Ward's linkage makes of the concatenated views.
    """

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        samples, k = views[0].samples, self.n_clusters
        require_memory(f"fhclust_authors on {len(samples):,} samples", 32 * len(samples) ** 2)
        combined = np.eye(len(samples), dtype=np.float32)
        for view in views:
            np.maximum(
                combined, compose(combined, dendrogram(lukasiewicz(view.values))), out=combined
            )
        criterion: dict[int, float] = {}
        if k is None:
            squares = sum(squared_euclidean(view.values) for view in views)
            crisp = dendrogram(1 - np.sqrt(squares), "ward")
            k, criterion = dispersion_elbow(combined, crisp, self._candidates(len(samples)))
        return cut_consensus(samples, combined, dendrogram(combined, "ward"), k, criterion)
