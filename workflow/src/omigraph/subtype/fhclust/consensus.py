"""A fuzzy neighbour relation per view, their consensus, and its eigenvectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from omigraph.core.linalg import leading_eigenpairs
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.spectral import unit_rows
from omigraph.subtype.fhclust.scores import Scores

EIGENVECTORS = 20
CORE, LEAST_REACH = 4, 10
FADE = 0.1


@dataclass(frozen=True)
class Embedding:
    """A relation's leading eigenvalues but the trivial one, and its eigenvectors as columns."""

    values: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, relation: np.ndarray) -> "Embedding":
        """From a symmetric relation, normalised by its degrees."""
        roots = np.sqrt(relation.sum(axis=1, keepdims=True) + 1e-9)
        trivial = roots / np.linalg.norm(roots)
        normalised = relation / roots / roots.T - trivial * trivial.T
        values, vectors = leading_eigenpairs(normalised, EIGENVECTORS)
        return cls(np.maximum(values, 1e-6), vectors / roots)

    def points(self, k: int | None = None) -> np.ndarray:
        """Unit-length coordinates: for k clusters, or with each eigenvector at its own strength.

        Eigenvectors fade out around the k-th. A sharp end would let two of nearly equal strength
        swap places, and the clusters with them, whenever a few samples change.
        """
        strengths = self.values / self.values[0]
        if k is not None:
            strengths = expit((strengths - strengths[:k][-2:].mean()) / FADE)
        return unit_rows(self.vectors * strengths)


def profiles(view: Scores) -> np.ndarray:
    """The present samples, with noise components faded and each sample's amplitude damped."""
    values = view.values[view.present]
    ratios = np.minimum(view.edge / (values.var(axis=0) + 1e-12), 1e3)
    values = values / np.sqrt(1 + ratios**4)
    squares = np.einsum("ij,ij->i", values, values)[:, None]
    # With few features the amplitude is signal too.
    cushion = np.median(squares) * (0.3 + 10 / values.shape[1] ** 2) + 1e-12
    return values / np.sqrt(squares + cushion)


def relation(view: Scores, reach: float) -> np.ndarray:
    """Among the present samples, how far each counts another as a neighbour; symmetric, mean 1.

    A membership is 1 for the CORE nearest, and falls to 0 at the `reach`. The flat top keeps a
    few twins from belonging only with each other.
    """
    distances = np.sqrt(squared_euclidean(profiles(view)))
    n = len(distances)
    np.fill_diagonal(distances, np.inf)
    edge = min(max(int(reach * n), min(LEAST_REACH, n // 2)), n - 2)
    ordered = np.sort(distances, axis=1)
    near, far = ordered[:, [min(CORE - 1, edge // 3)]], ordered[:, [edge]] + np.float32(1e-5)
    memberships = np.clip((far - distances) / (far - near), 0, 1)
    memberships /= 2 * memberships.mean(axis=1, keepdims=True)
    return memberships + memberships.T


def consensus(views: Sequence[Scores], relations: Sequence[np.ndarray], n: int) -> np.ndarray:
    """Each pair's weighted mean over the views that it shares, where one it lacks counts as 1."""
    total = sum(view.weight for view in views)
    fused = np.ones((n, n), np.float32)
    for view, own in zip(views, relations, strict=True):
        pairs = ... if view.present.all() else np.ix_(view.present, view.present)
        fused[pairs] += (own - 1) * (view.weight / total)
    return fused
