"""A risk score from the views: ridge regression on martingale residuals, always out of fold.

The features are the views' principal scores, which makes this linear-kernel ridge regression
without an n x n array. Neither they nor the folds nor the penalty depend on the outcome, so one
factorisation per fold serves the real outcomes and all their permutations.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from omigraph.core.compiled import kernel
from omigraph.core.parallel import blocks, thread_map
from omigraph.core.ridge import Ridge

PENALTY = 4.0  # The prior belief that the views explain a fifth of the residuals' variance.
_BLOCK = 128


@dataclass(frozen=True)
class Outcomes:
    """Survival sorted by time. A row of `places` is a permutation: each sample's place in it."""

    time: np.ndarray
    event: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, survival: pd.DataFrame, shuffles: Sequence[np.ndarray] = ()) -> "Outcomes":
        """Row 0 is the real assignment. In the others, sample i has the outcome of shuffle[i]."""
        order = np.argsort(survival["time"].to_numpy(), kind="stable")
        real = np.argsort(order).astype(np.int32)
        places = np.array([real, *(real[rows] for rows in shuffles)])
        time, event = (survival[column].to_numpy(float)[order] for column in ("time", "event"))
        return cls(time, event > 0, places)

    def residuals(self, places: np.ndarray) -> np.ndarray:
        """Event less cumulative hazard, with Nelson and Aalen's hazard from each row alone."""
        present = np.zeros((len(places), len(self.time)), np.float32)
        np.put_along_axis(present, places, 1, axis=1)
        first = np.searchsorted(self.time, self.time)
        last = np.searchsorted(self.time, self.time, side="right") - 1
        at_risk = np.cumsum(present[:, ::-1], axis=1)[:, ::-1][:, first]
        hazard = np.cumsum(present * self.event / np.maximum(at_risk, 1), axis=1)[:, last]
        return np.take_along_axis(self.event - hazard, places, axis=1)


def beyond_design(features: np.ndarray, design: np.ndarray, train: np.ndarray) -> np.ndarray:
    """The features less their linear fit to the design, which the rows `train` alone decide."""
    if not design.size:
        return features
    design = design - design[train].mean(axis=0)
    centred = features - features[train].mean(axis=0)
    return np.asarray(centred - design @ Ridge(design[train], 1e-6).coefficients(centred[train]))


def fold_scores(
    training: np.ndarray, held_out: np.ndarray, outcomes: Outcomes, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scores of the held-out rows for each row of `places`, the training samples' outcomes.

    They are z-scores on the scale of the training samples' leave-one-out scores, which come second,
    for the first row alone. So no held-out outcome shapes even the scale.
    """
    ridge = Ridge(training, PENALTY)

    def scores(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        residuals = outcomes.residuals(places[rows]).T
        weights = ridge.coefficients(residuals)
        left_out = ridge.left_out(residuals, weights).T
        centre = left_out.mean(axis=1, keepdims=True)
        spread = np.maximum(left_out.std(axis=1, keepdims=True), 1e-12)
        return ((held_out @ weights).T - centre) / spread, (left_out[0] - centre[0]) / spread[0]

    found = thread_map(scores, blocks(len(places), _BLOCK))
    return np.vstack([held for held, _ in found]), found[0][1]


def concordant_pairs(scores: np.ndarray, outcomes: Outcomes, places: np.ndarray) -> np.ndarray:
    """Harrell's concordant and comparable pairs, per row. Tied scores count half."""
    # An event precedes a censoring at the same time; two events at one time are not comparable.
    order = 2 * np.searchsorted(outcomes.time, outcomes.time) + ~outcomes.event
    counts = np.zeros((len(scores), 2))
    scores = np.ascontiguousarray(scores, np.float32)
    _count_pairs(scores, np.ascontiguousarray(order[places], np.int32), counts)
    return counts


@kernel()
def _count_pairs(scores: np.ndarray, order: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(scores)):
        for i in range(scores.shape[1]):
            if order[row, i] % 2 == 0:
                halves = pairs = 0
                for j in range(scores.shape[1]):
                    later = int(order[row, j] > order[row, i])
                    higher = int(scores[row, i] > scores[row, j])
                    halves += later * (higher + int(scores[row, i] >= scores[row, j]))
                    pairs += later
                counts[row, 0] += halves / 2
                counts[row, 1] += pairs
