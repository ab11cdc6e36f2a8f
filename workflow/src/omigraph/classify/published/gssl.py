"""GSSL as published, with optimised weights, with fixed weights, and as a vote of single views."""

from collections.abc import Sequence

import numpy as np

from omigraph.classify.base import Fit, best_class
from omigraph.classify.published.base import INNER_FOLDS, OnGaussianGraphs, PublishedLearner
from omigraph.classify.published.weights import optimise, solve
from omigraph.classify.splits import Split
from omigraph.classify.tuning import best_candidate
from omigraph.graphs.gaussian import laplacian

C_VALUES = 8
# Inner folds only rank the values of c, so beta may be rougher there.
INNER_TOLERANCE = 1e-3


class _Optimised(PublishedLearner):
    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        return tuned(self.graphs(distances, y), y, classes, self.seed, optimised=True)


class _Fixed(PublishedLearner):
    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        return tuned(self.graphs(distances, y), y, classes, self.seed)


class _Vote(PublishedLearner):
    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        graphs = self.graphs(distances, y, "connected")
        singles = [tuned([graph], y, classes, self.seed).scores for graph in graphs]
        scores = np.mean(singles, axis=0)
        return Fit(scores, best_class(scores, y))


class GSSLPaper(OnGaussianGraphs):
    """GSSL exactly as Bai, Pascal, Calhoun and Wang (2020) published it.

    F = (I + sum_k beta_k L_k)^-1 Y for the views' Laplacians L_k, where beta >= 0 sums to c and
    minimises tr(Y'F). Inner folds choose c.
    """

    _learner = _Optimised


class GSSLFixed(OnGaussianGraphs):
    """The paper's Eq. 23: F = (I + c / N sum_k L_k)^-1 Y for N views. Inner folds choose c."""

    _learner = _Fixed


class GSSLVote(OnGaussianGraphs):
    """The mean over views of (I + c_k L_k)^-1 Y on connected graphs, each with its own c."""

    _learner = _Vote


def c_candidates(graphs: Sequence[np.ndarray]) -> np.ndarray:
    """1/c runs from half the least degree to the mean of the least and the greatest."""
    degrees = np.concatenate([graph.sum(axis=1)[graph.diagonal() > 0] for graph in graphs])
    return 1 / np.geomspace(degrees.min() / 2, (degrees.min() + degrees.max()) / 2, C_VALUES)


def tuned(
    graphs: Sequence[np.ndarray], y: np.ndarray, classes: int, seed: int, optimised: bool = False
) -> Fit:
    """The fit with the c that is most accurate on inner folds of these graphs."""
    laplacians = np.stack([laplacian(graph) for graph in graphs])
    candidates, equal = c_candidates(graphs), np.full(len(graphs), 1 / len(graphs))
    present = np.unique(y[y >= 0])
    # A row per class: -1 and +1 for two classes, and indicators for more.
    code = np.eye(classes)[:, present]
    if len(present) == 2:
        code = code @ [[-1], [1]]

    def predict(split: Split) -> list[np.ndarray]:
        seen, shares, predictions = split.labelling(y), equal, []
        targets = code[seen] * (seen >= 0)[:, None]
        for c in candidates:
            problem = laplacians, targets, c * shares
            solution = optimise(*problem, INNER_TOLERANCE) if optimised else solve(*problem)
            shares = solution.beta / c
            predictions.append(solution.scores[split.test] @ code.T)
        return list(best_class(np.stack(predictions), seen))

    c = candidates[best_candidate(y, INNER_FOLDS, seed, predict, "observed")]
    solution = (optimise if optimised else solve)(
        laplacians, code[y] * (y >= 0)[:, None], c * equal
    )
    scores = solution.scores @ code.T
    return Fit(scores, best_class(scores, y), view_weights=solution.beta / c, details={"c": c})
