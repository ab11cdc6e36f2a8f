"""The `FHClust` subtyper."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from omigraph.core.errors import InputError
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.clustering import Clustering, Picture
from omigraph.subtype.fhclust.consensus import Consensus, consensus
from omigraph.subtype.fhclust.number import FINER, choose, separation
from omigraph.subtype.fhclust.partition import crisp_partitions, filled, fuzzy_centres, grades
from omigraph.subtype.fhclust.relation import LANDMARKS, Relation, view_relation
from omigraph.subtype.picture import cut, shown_rows

FEWEST, SMALLEST_SHARE = 5, 0.02
SPARE_MODES = 5


class FHClust(Subtyper):
    """The default FH-Clust: a fuzzy relation per view, their consensus, and its dendrogram.

    The published closure is single linkage, which cuts off outliers. Here the dendrogram is Ward's,
    along the slowest modes of the consensus, and fuzzy c-means settles its cut.
    """

    _partial = True

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        return cluster_relations(
            [view_relation(view) for view in views], self.n_clusters, self.max_clusters, seed
        )


def cluster_relations(
    relations: Sequence[Relation], k: int | None, max_k: int, seed: int
) -> Clustering:
    """The same, from the views' relations."""
    if k and k > LANDMARKS:
        raise InputError(f"fhclust makes at most {LANDMARKS:,} clusters. Lower subtype.k.")
    fused = consensus(relations, max(max_k, 15, k or 0) + SPARE_MODES)
    n, marks = len(fused.samples), fused.marks
    tree = linkage(fused.points()[marks], "ward")
    least = max(min(FEWEST, n // 3), math.ceil(SMALLEST_SHARE * n))
    ks = range(2, max(2, min(max_k, min(len(marks), 2 * n // least) // 2)) + 1)
    separations = _separations(fused, tree, ks, least, seed)

    def partition(k: int) -> np.ndarray:
        points = fused.points(k)
        means = fuzzy_centres(points[marks], cut(tree, k), generator(seed, "partition", k))
        return grades(points, means)

    if k:
        memberships, reason = filled(partition(k), 1), ""
    else:
        most, reason = choose(separations, fused.values, ks)
        for k in range(most, 1, -1):
            memberships = partition(k)
            if np.bincount(memberships.argmax(axis=1), minlength=k).min() >= least:
                break
            reason = f"More clusters would leave one with fewer than {least:,} samples."
        memberships = filled(memberships, least)
    labels = memberships.argmax(axis=1)
    criterion = {k: separations[k] for k in ks}
    picture = _picture(fused, labels[marks])
    return Clustering(fused.samples, labels, criterion, "separation", memberships, picture, reason)


def _separations(
    fused: Consensus, tree: np.ndarray, ks: range, least: int, seed: int
) -> dict[int, float]:
    """How far apart the landmarks' clusters are at each k; 0 if one of them is too small."""
    common = fused.points()[fused.marks]

    def at(k: int) -> float:
        rng = generator(seed, "separation", k)
        labels = crisp_partitions(fused.points(k)[fused.marks], cut(tree, k), rng, 2)[0]
        large = np.bincount(labels).min() * len(fused.samples) >= least * len(labels)
        return separation(common, labels) if large else 0.0

    return {k: at(k) for k in range(2, min(ks.stop + FINER, len(common)))}


def _picture(fused: Consensus, labels: np.ndarray) -> Picture:
    """Average linkage in which clusters join each other only once each is whole."""
    shown = shown_rows(labels)
    distances = pdist(fused.points()[fused.marks[shown]])
    across = pdist(labels[shown, None]) > 0
    heights = linkage(np.where(across, 4, distances), "average")[:, 2]
    whole = heights[heights < 3].max(initial=0) + 1e-6
    tree = linkage(np.where(across, np.maximum(distances, whole), distances), "average")
    similarity = fused.relation[np.ix_(shown, shown)]
    similarity = similarity / (similarity.max() or 1)
    np.fill_diagonal(similarity, 1)
    return Picture(fused.marks[shown], similarity, tree)
