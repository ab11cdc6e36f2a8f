"""Majority neighbourhood by mean fusion, reconstructed from its description."""

import numpy as np

from omigraph.classify.base import Fit, best_class
from omigraph.classify.metrics import accuracy
from omigraph.classify.published.base import INNER_FOLDS, Published
from omigraph.classify.splits import Split
from omigraph.classify.tuning import best_candidate
from omigraph.graphs.distances import nearest
from omigraph.graphs.gaussian import connected_bandwidth, kernel

NEIGHBOURS = (5, 3, 9, 15, 1)


class MeanFusion(Published):
    """The majority of the nearest labelled samples under the mean of the views' Gaussian kernels.

    Inner folds choose how many vote, and their similarities settle a tie.
    """

    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        fused = self.mean_over_views([kernel(d, connected_bandwidth(d)) for d in distances], 0)

        def votes(rows: np.ndarray, voters: np.ndarray) -> np.ndarray:
            block = -fused[np.ix_(rows, voters)]
            columns, negated = nearest(block.__getitem__, len(rows), max(NEIGHBOURS))
            ballots = (negated < 0) - negated / (1 + max(NEIGHBOURS))
            tallies = (np.eye(classes)[y[voters[columns]]] * ballots[..., None]).cumsum(axis=1)
            return np.stack([tallies[:, min(k, len(voters)) - 1] / k for k in NEIGHBOURS])

        def predict(split: Split) -> np.ndarray:
            return best_class(votes(split.test, split.train), split.labelling(y))

        best = best_candidate(y, INNER_FOLDS, self.seed, predict, accuracy)
        scores = votes(np.arange(len(y)), np.flatnonzero(y >= 0))[best]
        return Fit(scores, best_class(scores, y), details={"neighbours": NEIGHBOURS[best]})
