"""Shrunken linear discriminants on ever fewer features, by recursive elimination.

Each class nominates the features in which its mean lies farthest from the other classes'. The
feature with the least ridge coefficients then goes, a few at a time (Guyon et al. 2002). At each
size, the weights are Fisher's, with the covariance shrunk towards its mean variance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from omigraph.classify.base import sample_weights
from omigraph.core.randomness import subsample
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.selection import strongest

CANDIDATES = 300
KEPT_PER_STEP = 0.85
# In units of a feature's variance. A strong penalty keeps correlated markers, which average out
# one another's noise.
ELIMINATION_PENALTY = 4.0
# Times the root of features per sample, which is how far a sample covariance errs.
SHRINKAGE = 4.0
COVARIANCE_SAMPLES = 4000


@dataclass(frozen=True)
class Features:
    """The views side by side, without a copy. A view that a sample lacks is 0, the mean."""

    views: Sequence[Prepared]
    samples: np.ndarray

    @property
    def starts(self) -> np.ndarray:
        """The number of each view's first column, and then the count of all."""
        return np.cumsum([0, *(len(view.features) for view in self.views)])

    @property
    def eligible(self) -> np.ndarray:
        """A mask of the columns that another cohort could tell by their names."""
        return np.concatenate([_identifiable(view) for view in self.views])

    def sums(self, members: np.ndarray) -> np.ndarray:
        """Each column's sum over the samples that each row of `members` marks."""
        own = (members[:, self.samples.searchsorted(view.samples)] for view in self.views)
        pairs = zip(own, self.views, strict=True)
        return np.hstack([marks.astype(np.float32) @ view.values for marks, view in pairs])

    def take(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        values, ids = np.zeros((len(rows), len(columns))), self.samples[rows]
        for view, start in zip(self.views, self.starts, strict=False):
            own = (columns >= start) & (columns < start + len(view.features))
            at = view.samples.searchsorted(ids).clip(max=len(view.samples) - 1)
            present = view.samples[at] == ids
            values[np.ix_(present, own)] = view.values[np.ix_(at[present], columns[own] - start)]
        return values


@dataclass(frozen=True)
class Discriminant:
    """Scores are values[:, columns] @ weights + intercepts; -inf for a class without labels."""

    columns: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray


def eliminate(
    features: Features, labellings: Sequence[np.ndarray], classes: int, sizes: Sequence[int]
) -> list[list[Discriminant]]:
    """For each labelling, a discriminant of each of the ascending `sizes`."""
    members = np.array(labellings)[:, None] == np.arange(classes)[:, None]
    sums = features.sums(members.reshape(-1, members.shape[2])).reshape(len(members), classes, -1)
    eligible = np.flatnonzero(features.eligible)
    return [_path(features, *own, eligible, sizes) for own in zip(labellings, sums, strict=True)]


def _path(
    features: Features, y: np.ndarray, sums: np.ndarray, eligible: np.ndarray, sizes: Sequence[int]
) -> list[Discriminant]:
    counts = np.bincount(y[y >= 0], minlength=len(sums))
    seen = counts > 0
    means = sums / np.maximum(counts, 1).astype(np.float32)[:, None]
    centre = means[seen].mean(axis=0)
    gaps = abs(means[seen] - centre)[:, eligible]
    columns = eligible[_nominated(gaps, max(CANDIDATES, sizes[-1]))]
    centre = centre[columns].astype(float)
    shifts = (means[:, columns] - centre).T * seen
    rows = np.flatnonzero(y >= 0)
    count = len(rows)
    rows = rows[subsample(count, COVARIANCE_SAMPLES)]
    residuals = features.take(rows, columns) - centre - shifts.T[y[rows]]
    residuals *= np.sqrt(sample_weights(y[rows]) / len(rows))[:, None]
    within = residuals.T @ residuals
    total = within + shifts @ shifts.T / seen.sum()

    def solved(covariance: np.ndarray, kept: np.ndarray, penalty: float) -> np.ndarray:
        system = covariance[np.ix_(kept, kept)] + penalty * np.eye(len(kept))
        return np.asarray(linalg.cho_solve(linalg.cho_factor(system), shifts[kept]))

    kept, found = np.arange(len(columns)), []
    for size in reversed(sizes):
        while len(kept) > size:
            merit = np.sum(solved(total, kept, ELIMINATION_PENALTY) ** 2, axis=1)
            kept = kept[
                np.argsort(-merit, stable=True)[: max(size, int(KEPT_PER_STEP * len(kept)))]
            ]
        spread = max(within.diagonal()[kept].mean(), 0.01)
        weights = solved(within, kept, SHRINKAGE * np.sqrt(size / count) * spread)
        intercepts = -centre[kept] @ weights - np.sum(weights * shifts[kept], axis=0) / 2
        found.append(Discriminant(columns[kept], weights, np.where(seen, intercepts, -np.inf)))
    return found[::-1]


def _nominated(gaps: np.ndarray, count: int) -> np.ndarray:
    """`count` columns, which the rows take in turns, each its largest first."""
    turns = np.transpose([strongest(row, count) for row in gaps]).ravel()
    return turns[np.sort(np.unique(turns, return_index=True)[1])][:count]


def _identifiable(view: Prepared) -> np.ndarray:
    """Not the coordinates of a similarity, nor features that share a name."""
    names = view.recipe.annotation.get("name") if view.recipe else None
    if names is None:
        return np.full(len(view.features), view.kind != "similarity")
    _, own, counts = np.unique(names, return_inverse=True, return_counts=True)
    return np.asarray((counts[own] == 1) & (names == view.features))
