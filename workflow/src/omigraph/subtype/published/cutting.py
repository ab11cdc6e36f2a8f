"""How both published forms of FH-Clust turn a consensus into clusters."""

import numpy as np

from omigraph.graphs.closure import dendrogram, relation_of
from omigraph.subtype.clustering import Clustering, Picture
from omigraph.subtype.elbow import NAME, elbow
from omigraph.subtype.picture import cut, shown_rows


def dispersion_elbow(
    consensus: np.ndarray, tree: np.ndarray, ks: range
) -> tuple[int, dict[int, float]]:
    """The elbow of W(k) over the tree's cuts.

    W sums, over clusters, their pairs' (1 - consensus)^2 divided by their size.
    """
    squares = np.triu(1 - consensus, 1)
    squares *= squares

    def dispersion(k: int) -> float:
        labels = cut(tree, k)
        members = np.eye(k, dtype=squares.dtype)[labels]
        within = (members * (squares @ members)).sum(axis=0, dtype=float)
        return float((within / np.bincount(labels)).sum())

    return elbow(dispersion, ks)


def cut_consensus(
    samples: np.ndarray,
    consensus: np.ndarray,
    tree: np.ndarray,
    k: int,
    criterion: dict[int, float],
) -> Clustering:
    """The tree's k clusters, with the part of the tree that joins the shown samples."""
    labels = cut(tree, k)
    rows = shown_rows(labels)
    shown = np.ix_(rows, rows)
    upper = np.triu(consensus[shown], 1)
    similarity = upper + upper.T + np.eye(len(rows))
    picture = Picture(rows, similarity, dendrogram(relation_of(tree)[shown]))
    return Clustering(samples, labels, criterion, NAME, picture=picture)
