"""The `MCCA` subtyper."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

import numpy as np

from omigraph.core.settings import setting
from omigraph.graphs.spectral import unit_rows
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.base import Subtyper
from omigraph.subtype.baselines.projection import by_silhouette, principal_scores
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.elbow import elbow

ROUNDS = 25


class MCCA(Subtyper):
    """Sparse multiple CCA (Witten and Tibshirani 2009), then k-means of the canonical variates.

    A component has a weight vector w_v per view. It maximises the sum over pairs of views of w_u'
    X_u' X_v w_v, given |w_v|_2 <= 1 and |w_v|_1 <= l1_bound, after each earlier component has been
    taken out of X_u' X_v. A single view is paired with itself, which is sparse PCA.
    """

    _: KW_ONLY
    n_components: int = setting(15, "Components, of which the elbow keeps some.", minimum=3)
    l1_bound: float = setting(4.0, "The largest L1 norm of a view's weights.", minimum=1)

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        matrices = [view.values - view.values.mean(axis=0) for view in views]
        weights = canonical_weights(matrices, self.n_components, self.l1_bound)
        variates = np.mean([x @ w.T for x, w in zip(matrices, weights, strict=True)], axis=0)
        # Sparse components can repeat one signal; their principal axes count it once.
        scores = principal_scores(variates, self.n_components)
        spreads = scores.std(axis=0, dtype=float)
        dimension, _ = elbow(lambda count: spreads[count:].sum(), range(2, self.n_components))
        ks = self._candidates(len(scores))
        return by_silhouette(views[0].samples, scores[:, :dimension], self.n_clusters, ks, seed)


def canonical_weights(matrices: Sequence[np.ndarray], count: int, bound: float) -> list[np.ndarray]:
    """For each centred matrix, `count` rows of weights."""
    views = range(len(matrices))
    partners = [[v for v in views if v != u] or [u] for u in views]
    weights = [unit_rows(principal_scores(x, count).T @ x) for x in matrices]
    covariances = np.zeros((len(views), len(views), count), np.float32)
    for new in range(count):
        variates = np.array([x @ w[new] for x, w in zip(matrices, weights, strict=True)])
        for _ in range(ROUNDS):
            before = variates.copy()
            for u in views:
                earlier = sum(
                    covariances[u, v, :new] * (weights[v][:new] @ weights[v][new])
                    for v in partners[u]
                )
                pull = variates[partners[u]].sum(axis=0) @ matrices[u] - earlier @ weights[u][:new]
                weights[u][new] = sparse_direction(pull, bound)
                variates[u] = matrices[u] @ weights[u][new]
            if np.allclose(variates, before, atol=1e-3):
                break
        covariances[:, :, new] = variates @ variates.T
    return weights


def sparse_direction(pull: np.ndarray, bound: float) -> np.ndarray:
    """The unit vector of L1 norm at most `bound` that lies most along `pull`: a soft threshold."""
    sizes = np.abs(pull).astype(float)
    low, high = 0.0, sizes.max()
    if sizes.sum() > bound * np.linalg.norm(sizes):
        for _ in range(30):
            middle = (low + high) / 2
            left = np.maximum(sizes - middle, 0)
            low, high = (
                (middle, high) if left.sum() > bound * (left @ left) ** 0.5 else (low, middle)
            )
    return unit_rows((np.sign(pull) * np.maximum(sizes - low, 0))[None])[0]
