"""The views' relations as one, and the samples' places along its slowest modes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from omigraph.core.parallel import blocks, matmul, thread_map
from omigraph.graphs.spectral import spectrum, unit_rows
from omigraph.subtype.fhclust.memberships import BLOCK
from omigraph.subtype.fhclust.relation import Relation, landmarks

FADE = 0.08
TRUST = 2  # A landmark weighs as its share of the views, to this power.
RIDGE = 1.0


@dataclass(frozen=True)
class Consensus:
    """`relation` is symmetric, among the `samples` at the positions `marks`.

    `values` are its leading eigenvalues, descending, and `modes` has a row for every sample.
    """

    samples: np.ndarray
    marks: np.ndarray
    relation: np.ndarray
    values: np.ndarray
    modes: np.ndarray

    def points(self, k: int | None = None) -> np.ndarray:
        """Unit-length coordinates: for k clusters, or else with each mode at its own strength.

        Modes fade out around the k-th. A sharp end would let two of nearly equal strength swap
        places, and the clusters with them, whenever a few samples change.
        """
        if k is None:
            return unit_rows(self.modes * np.maximum(self.values, 0))
        edge = self.values[k - 1 : k + 1].mean()
        return unit_rows(self.modes * expit((self.values - edge) / FADE))


def consensus(relations: Sequence[Relation], count: int) -> Consensus:
    """Average each pair's grades over the views that it shares, and keep `count` modes.

    The landmarks with the most views shape the modes. Every other sample is placed by what its
    grades predict in each view that it has.
    """
    samples = np.unique(np.concatenate([relation.samples for relation in relations]))
    marks = landmarks(samples)
    present = np.column_stack([np.isin(samples, relation.samples) for relation in relations])
    views = present.sum(axis=1)
    trust = ((views[marks] / views[marks].max()) ** TRUST).astype(np.float32)
    among = _average(relations, samples[marks], present[marks].astype(np.float32))
    weighted = among * trust * trust[:, None]
    values, vectors = spectrum(weighted, count)
    known = vectors / np.sqrt(weighted.mean(axis=1, keepdims=True) + 1e-12)
    modes = np.zeros((len(samples), len(values)), np.float32)
    if (trust == 1).sum() < len(samples):
        for relation, has in zip(relations, present.T, strict=True):
            rows = np.searchsorted(relation.samples, samples[marks[has[marks]]])
            modes[has] += _predicted(relation.grades, rows, known[has[marks]], trust[has[marks]])
        modes /= views[:, None]
    modes[marks[trust == 1]] = known[trust == 1]
    return Consensus(samples, marks, among, values, modes)


def _average(relations: Sequence[Relation], ids: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The symmetric relation among the samples `ids`, of mean about 1."""
    total = np.zeros((len(ids), len(ids)), np.float32)
    for relation, has in zip(relations, present.T > 0, strict=True):
        own = relation.samples[landmarks(relation.samples)]
        grades = relation.grades[np.isin(relation.samples, ids)]
        # Every sample gives the same mean grade, in a dense region or a sparse one.
        scale = np.maximum(grades.mean(axis=1, dtype=np.float32, keepdims=True), 1e-6)
        total[... if has.all() else np.ix_(has, has)] += grades[:, np.isin(own, ids)] * (
            relation.weight / scale
        )
    shared = present * np.array([r.weight for r in relations], np.float32) @ present.T
    return np.where(shared > 0, (total + total.T) / np.maximum(2 * shared, 1e-6), 1)


def _predicted(
    grades: np.ndarray, rows: np.ndarray, modes: np.ndarray, trust: np.ndarray
) -> np.ndarray:
    """Every sample's modes, by ridge regression on the grades of the `rows` that have them."""
    if not len(rows):
        return np.zeros((len(grades), modes.shape[1]), np.float32)
    known = grades[rows].astype(np.float32)
    centre, usual = (np.average(part, axis=0, weights=trust) for part in (known, modes))
    known -= centre
    products = matmul(known, known.T)
    products[np.diag_indices(len(rows))] += (RIDGE * products.diagonal().mean() + 1) / trust
    effects = known.T @ cho_solve(cho_factor(products), modes - usual)
    parts = thread_map(lambda block: (grades[block] - centre) @ effects, blocks(len(grades), BLOCK))
    return np.concatenate(parts) + usual
