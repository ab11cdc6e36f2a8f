"""The min-transitive closure of a fuzzy relation, in O(n^2).

The closure joins two samples as strongly as the weakest link of the best path between them. Those
paths lie on a spanning tree, so one less the closure is single linkage's cophenetic distance.
"""

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform


def dendrogram(relation: np.ndarray, method: str = "single") -> np.ndarray:
    """SciPy's linkage on the upper triangle of 1 - relation; by default, that of the closure."""
    distances = 1 - squareform(relation, checks=False).astype(float)
    return linkage(np.maximum(distances, 0, out=distances), method)


def relation_of(tree: np.ndarray) -> np.ndarray:
    """The min-transitive relation that a dendrogram stands for."""
    distances = squareform(cophenet(tree))
    return np.subtract(1, distances, out=distances)


def closure(relation: np.ndarray) -> np.ndarray:
    """The least min-transitive relation that holds a symmetric one whose diagonal is 1."""
    return relation_of(dendrogram(relation))


def compose(relation: np.ndarray, tree: np.ndarray) -> np.ndarray:
    """max over k of min(relation[i, k], C[k, j]), for C = `relation_of(tree)`.

    C[k, j] is the level of the merge that joins k and j. So one pass up the tree finds each row's
    largest entry under each merge, and one pass down keeps the best merge above each j.
    """
    n = len(relation)
    children = tree[:, :2].astype(int)
    best = np.empty((2 * n - 1, n), relation.dtype)
    best[:n] = relation.T
    for merge, (left, right) in enumerate(children):
        np.maximum(best[left], best[right], out=best[n + merge])
    np.minimum(best[n:], 1 - tree[:, 2:3], out=best[n:])
    for merge in reversed(range(n - 1)):
        best[children[merge]] = np.maximum(best[children[merge]], best[n + merge])
    return best[:n].T
