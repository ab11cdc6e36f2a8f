"""The `PINS` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from itertools import combinations

import numpy as np

from omigraph.core.limits import require_memory
from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.core.settings import setting
from omigraph.graphs.closure import dendrogram
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.agreement import adjusted_rand, contingency
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.projection import guided_kmeans, principal_scores
from omigraph.subtype.clustering import Clustering, Picture
from omigraph.subtype.picture import cut, shown_rows


class PINS(Subtyper):
    """PINS (Nguyen et al. 2017): the partitions that best withstand added noise, merged over views.

    Per view, k is that at which k-means connects the same pairs with and without Gaussian noise.
    The views' connectivities are averaged, and cut by average linkage where the clusters differ
    from the views' own in the fewest connections. A cluster is split once more if the views, asked
    about it alone, agree on how.
    """

    _: KW_ONLY
    n_perturbations: int = setting(20, "Noisy copies of a view, at each k.", minimum=1)
    n_components: int = setting(200, "Principal components per view.", minimum=1)
    min_split: int = setting(30, "The fewest samples of a cluster that is split again.", minimum=4)
    agreement: float = setting(0.5, "The mean ARI among views that such a split must exceed.")

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        samples, k = views[0].samples, self.n_clusters
        require_memory(f"pins on {len(samples):,} samples", 24 * len(samples) ** 2)
        ks = self._candidates(len(samples))
        matrices = [view.values for view in views]
        partitions = [self._stablest_partition(x, ks, seed) for x in matrices]
        labels, criterion = _merged(partitions, [k] if k else ks)
        if k is None and len(views) > 1:
            labels = self._split_again(matrices, labels, ks[-1], seed)
        rows = shown_rows(labels)
        picture = Picture(rows, _connectivity([partition[rows] for partition in partitions]))
        name = "share of connections that differ from the views'"
        return Clustering(samples, labels, {} if k else criterion, name, picture=picture)

    def _stablest_partition(self, values: np.ndarray, ks: range, seed: int) -> np.ndarray:
        """k-means at the k where noise changes the fewest connections; of equals, the finest.

        The noise has the median variance of the features.
        """
        points = principal_scores(values, min(self.n_components, *values.shape))
        spread = float(np.median(values.var(axis=0))) ** 0.5

        def trial(k: int) -> tuple[int, np.ndarray]:
            rng = generator(seed, "pins", k)
            original, _ = guided_kmeans(points, points, k, rng)
            changed = 0
            for _ in range(self.n_perturbations):
                noisy = points + spread * rng.standard_normal(points.shape, np.float32)
                changed += changed_connections(original, guided_kmeans(noisy, noisy, k, rng, 3)[0])
            return changed, original

        return min(thread_map(trial, reversed(ks)), key=lambda result: result[0])[1]

    def _split_again(
        self, matrices: Sequence[np.ndarray], labels: np.ndarray, most: int, seed: int
    ) -> np.ndarray:
        """Split the clusters, largest first, while there are fewer than `most`."""
        labels = labels.copy()
        for group in np.argsort(-np.bincount(labels), kind="stable"):
            rows = np.flatnonzero(labels == group)
            ks = range(2, min(most - labels.max(), most // 2, len(rows) // 2) + 1)
            if len(rows) < self.min_split or not ks:
                continue
            partitions = [self._stablest_partition(x[rows], ks, seed) for x in matrices]
            if (
                np.mean([adjusted_rand(*pair) for pair in combinations(partitions, 2)])
                > self.agreement
            ):
                parts, _ = _merged(partitions, ks)
                labels[rows] = np.where(parts > 0, labels.max() + parts, group)
        return labels


def changed_connections(first: np.ndarray, second: np.ndarray) -> int:
    """The ordered pairs that share a cluster in just one of two partitions.

    Summed over perturbations, this ranks k as PINS's area under the curve of differences does.
    """
    table = contingency(first, second)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    return int(rows @ rows + columns @ columns - 2 * (table**2).sum())


def _connectivity(partitions: Sequence[np.ndarray]) -> np.ndarray:
    connected = np.array([labels[:, None] == labels for labels in partitions])
    return connected.mean(axis=0, dtype=np.float32)


def _merged(
    partitions: Sequence[np.ndarray], ks: Sequence[int]
) -> tuple[np.ndarray, dict[int, float]]:
    tree = dendrogram(_connectivity(partitions), "average")
    total = len(partitions) * len(partitions[0]) ** 2
    differing = {
        k: sum(changed_connections(cut(tree, k), labels) for labels in partitions) / total
        for k in ks
    }
    return cut(tree, min(differing, key=differing.__getitem__)), differing
