"""The views' relations as one, and the samples' places along its slowest modes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from omigraph.graphs.spectral import spectrum, unit_rows
from omigraph.parallel import blocks, matmul
from omigraph.subtype.fhclust.relation import BLOCK, Relation, landmarks

FADE = 0.08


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
    """Average each pair's grades over the views that it shares, and keep `count` modes."""
    samples = np.unique(np.concatenate([relation.samples for relation in relations]))
    marks = landmarks(samples)
    total = np.zeros((len(samples), len(marks)), np.float32)
    present = np.zeros((len(samples), len(relations)), np.float32)
    for number, relation in enumerate(relations):
        rows = np.searchsorted(samples, relation.samples)
        present[rows, number] = 1
        own, shared = np.isin(rows[landmarks(relation.samples)], marks), np.isin(marks, rows)
        for block in blocks(len(rows), BLOCK):
            grades = relation.grades[block]
            spread = np.zeros((len(grades), len(marks)), np.float32)
            spread[:, shared] = grades[:, own]
            # Every sample gives the same mean grade, in a dense region or a sparse one.
            total[rows[block]] += spread / np.maximum(grades.mean(1, np.float32), 1e-6)[:, None]
    for block in blocks(len(samples), BLOCK):
        views = present[block] @ present[marks].T
        total[block] = np.where(views > 0, total[block] / np.maximum(views, 1), 1)
    among = (total[marks] + total[marks].T) / 2
    values, vectors = spectrum(among, count)
    # Each sample is placed by its grades with the landmarks, whether or not it is one.
    loadings = vectors / np.sqrt(np.maximum(among.sum(axis=1, keepdims=True), 1e-6))
    modes = matmul(total, loadings / np.maximum(values, 0.1))
    return Consensus(samples, marks, among, values, modes)
