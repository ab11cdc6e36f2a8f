"""Majority neighbourhood by mean fusion, reconstructed from its description."""

import numpy as np

from omigraph.classify.base import Fit, best_class
from omigraph.classify.published.base import INNER_FOLDS, Published, PublishedLearner
from omigraph.classify.splits import Split
from omigraph.classify.tuning import best_candidate
from omigraph.core.settings import setting
from omigraph.graphs.distances import nearest
from omigraph.graphs.gaussian import connected_bandwidth, kernel


class _MeanFusion(PublishedLearner):
    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        counts = self.parameters.neighbours
        fused = self.mean_over_views([kernel(d, connected_bandwidth(d)) for d in distances], 0)

        def votes(rows: np.ndarray, voters: np.ndarray) -> np.ndarray:
            block = -fused[np.ix_(rows, voters)]
            columns, negated = nearest(block.__getitem__, len(rows), max(counts))
            ballots = (negated < 0) - negated / (1 + max(counts))
            tallies = (np.eye(classes)[y[voters[columns]]] * ballots[..., None]).cumsum(axis=1)
            return np.stack([tallies[:, min(k, len(voters)) - 1] / k for k in counts])

        def predict(split: Split) -> np.ndarray:
            return best_class(votes(split.test, split.train), split.labelling(y))

        best = best_candidate(y, INNER_FOLDS, self.seed, predict, "observed")
        scores = votes(np.arange(len(y)), np.flatnonzero(y >= 0))[best]
        return Fit(scores, best_class(scores, y), details={"neighbours": counts[best]})


class MMN(Published):
    """The majority of the nearest labelled samples under the mean of the views' Gaussian kernels.

    Inner folds choose how many vote, and their similarities settle a tie.
    """

    _learner = _MeanFusion

    neighbours: tuple[int, ...] = setting((5, 3, 9, 15, 1), "The numbers of voters to try.")
