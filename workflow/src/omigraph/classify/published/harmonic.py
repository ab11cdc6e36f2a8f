"""The harmonic function of Zhu, Ghahramani and Lafferty, which is the GSSL paper's Eq. 2."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from omigraph.classify.base import Fit, best_class
from omigraph.classify.published.base import OnGaussianGraphs, PublishedLearner
from omigraph.graphs.gaussian import laplacian

# An edge this much weaker than the diagonal is lost in the rounding of a degree.
WEAKEST_EDGE = 1e-12


class _Harmonic(PublishedLearner):
    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        graph = np.sum(self.graphs(distances, y), axis=0)
        graph[graph < WEAKEST_EDGE] = 0
        component = connected_components(sparse.csr_array(graph), directed=False)[1]
        free = np.flatnonzero((y < 0) & np.isin(component, component[y >= 0]))
        scores = (y[:, None] == np.arange(classes)).astype(float)
        scores[free] = np.linalg.solve(laplacian(graph)[np.ix_(free, free)], graph[free] @ scores)
        return Fit(scores, best_class(scores, y))


class Harmonic(OnGaussianGraphs):
    """The harmonic function F_u = L_uu^-1 W_ul Y_l, on the sum W of the views' graphs."""

    _learner = _Harmonic
