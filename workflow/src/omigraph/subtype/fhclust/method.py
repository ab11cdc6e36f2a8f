"""The default FH-Clust."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage

from omigraph.graphs.lukasiewicz import LEVELS, mean_absolute_difference
from omigraph.graphs.spectral import scaled_eigengaps, spectrum, unit_rows
from omigraph.preprocessing.prepared import Prepared
from omigraph.randomness import subsample
from omigraph.subtype.base import Clustering, Picture, candidates
from omigraph.subtype.fhclust.relation import LANDMARKS, Relation, view_relation
from omigraph.subtype.lloyd import centres, lloyd
from omigraph.subtype.picture import cut


def cluster(
    views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
) -> Clustering:
    """Cluster every sample that has at least one view."""
    return cluster_relations([view_relation(view) for view in views], k, settings)


def cluster_relations(
    relations: Sequence[Relation], k: int | None, settings: Mapping[str, Any]
) -> Clustering:
    """The same, from the views' relations."""
    samples = np.unique(np.concatenate([relation.samples for relation in relations]))
    anchors = subsample(len(samples), LANDMARKS)
    total, shared = np.zeros((2, len(samples), len(anchors)), np.float32)
    for relation in relations:
        own = relation.memberships
        rows = np.searchsorted(samples, relation.samples)
        at = np.ix_(rows, np.isin(anchors, rows))
        gap = mean_absolute_difference(own, own[np.isin(rows, anchors)])
        total[at] += np.maximum(1 - gap / (2 * own.mean() / LEVELS), 0)
        shared[at] += 1
    consensus = total / np.maximum(shared, 1)
    ks = candidates(len(samples), settings)
    values, vectors = spectrum(consensus[anchors], max(ks[-1], k or 0) + 1)
    criterion = scaled_eigengaps(values, ks)
    k = k or max(criterion, key=criterion.__getitem__)
    degrees = consensus[anchors].sum(axis=1)
    points = unit_rows(consensus / np.sqrt(degrees) @ vectors[:, :k] / values[:k])
    means = centres(points[anchors], cut(linkage(points[anchors], "ward"), k))
    labels, _ = lloyd(points, np.square(points[:, None] - means).sum(axis=2).argmin(axis=1))
    closeness = 1 / (np.square(points[:, None] - centres(points, labels)).sum(axis=2) + 1e-12)
    shown = subsample(len(anchors), 300)
    rows = anchors[shown]
    picture = Picture(rows, consensus[rows][:, shown], linkage(points[rows], "ward"))
    memberships = closeness / closeness.sum(axis=1, keepdims=True)
    return Clustering(samples, labels, criterion, "k x eigengap", memberships, picture)
