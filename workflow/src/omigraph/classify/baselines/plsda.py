"""Block PLS-DA: the model of mixOmics' `block.plsda`, which is DIABLO without selection."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

import numpy as np

from omigraph.classify.base import Fit, Learner, best_class, compact
from omigraph.classify.estimator import Classifier
from omigraph.classify.splits import Split
from omigraph.classify.tuning import best_candidate
from omigraph.core.settings import setting
from omigraph.preprocessing.prepared import Prepared

MAX_STEPS = 100
TOLERANCE = 1e-4
# Distances count this much beside a vote: they break ties, and order samples within a class.
TIE_BREAK = 1e-3


class _PLSDA(Learner["PLSDA"]):
    def __init__(
        self, views: Sequence[Prepared], parameters: "PLSDA", seed: int, graphs: Any = None
    ) -> None:
        super().__init__(views, parameters, seed)
        self.blocks = [compact(view.values) for view in views]
        self.rows = [self.samples.searchsorted(view.samples) for view in views]

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        sizes, folds = np.unique(y[y >= 0], return_counts=True)[1], self.parameters.inner_folds

        def predict(split: Split) -> np.ndarray:
            seen = split.labelling(y)
            return best_class(self._votes(seen, classes, len(sizes) + 1)[0][:, split.test], seen)

        count = self.parameters.n_components or max(len(sizes) - 1, 1)
        if not self.parameters.n_components and sizes.min() >= folds:
            count = 1 + best_candidate(y, folds, self.seed, predict, "balanced")
        votes, weights = self._votes(y, classes, count)
        return Fit(votes[-1], best_class(votes[-1], y), None, weights, {"components": count})

    def _votes(self, y: np.ndarray, classes: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Votes by number of components, sample and class; and the views' last weights."""
        variates, correlations = self.variates(y, count)
        weights = np.cumsum(correlations, axis=1) / np.arange(1, count + 1) + 1e-9
        votes = np.zeros((count, len(y), classes))
        for own, rows, weight in zip(variates, self.rows, weights, strict=True):
            members = y[rows] == np.arange(classes)[:, None]
            sizes = members.sum(axis=1)
            centroids = members @ own / np.maximum(sizes, 1)[:, None]
            distances = np.cumsum((own.T[:, :, None] - centroids.T[:, None]) ** 2, axis=0)
            nearest = np.where(sizes, distances, np.inf).argmin(axis=2)
            shares = distances / (distances.sum(axis=2, keepdims=True) + 1e-30)
            votes[:, rows] += weight[:, None, None] * (
                np.eye(classes)[nearest] - TIE_BREAK * shares
            )
        return votes, weights[:, -1] / weights[:, -1].sum()

    def variates(self, y: np.ndarray, count: int) -> tuple[list[np.ndarray], np.ndarray]:
        """Each view's components for its samples, and their correlations with the outcome's."""
        outcome = (y[:, None] == np.unique(y[y >= 0])).astype(np.float32)
        outcome[y >= 0] -= outcome[y >= 0].mean(axis=0)
        outcome /= outcome[y >= 0].std(axis=0) + 1e-30
        blocks = [_Block(x, rows, y) for x, rows in zip(self.blocks, self.rows, strict=True)]
        correlations = []
        for _ in range(count):
            own, target = self._component(blocks, outcome)
            for block, variate in zip(blocks, own, strict=True):
                block.deflate(variate)
            units = np.array([_unit(variate) for variate in own])
            correlations.append(np.abs(units @ _unit(target)))
            outcome = outcome - units.T @ (units @ outcome) / len(blocks)
        return [block.variates() for block in blocks], np.transpose(correlations)

    def _component(self, blocks: list["_Block"], outcome: np.ndarray) -> tuple[np.ndarray, ...]:
        """Update each block's loading in turn, until the outcome's variate stands still."""
        own = np.zeros((len(blocks), len(outcome)), np.float32)
        products = sum((cross := block.back(outcome)).T @ cross for block in blocks)
        target = outcome @ np.linalg.eigh(products)[1][:, -1]
        for _ in range(MAX_STEPS):
            before = own.copy()
            for number, block in enumerate(blocks):
                others = own.sum(axis=0) - own[number]
                own[number] = block.turn_to(target + float(self.parameters.design) * others)
            target = outcome @ _unit(own.sum(axis=0) @ outcome)
            if np.abs(own - before).max() <= TOLERANCE * np.abs(own).max():
                break
        return own, target


class _Block:
    """A view's centred training rows, less the components so far. Vectors span all samples."""

    def __init__(self, values: np.ndarray, rows: np.ndarray, y: np.ndarray) -> None:
        self.values, self.training = values, rows[y[rows] >= 0]
        self.rest = values[y[rows] >= 0]
        self.centre = self.rest.sum(axis=0) / max(len(self.rest), 1)
        self.rest -= self.centre
        self.floor = 1e-8 * np.vdot(self.rest, self.rest)
        self.steps: list[tuple[np.ndarray, np.ndarray]] = []

    def back(self, vectors: np.ndarray) -> np.ndarray:
        return self.rest.T @ vectors[self.training]

    def turn_to(self, inner: np.ndarray) -> np.ndarray:
        """Take the loading whose variate covaries most with `inner`, and give that variate."""
        self.loading = _unit(self.back(inner))
        variate = np.zeros_like(inner)
        variate[self.training] = self.rest @ self.loading
        if variate @ variate <= self.floor:  # The view has no dimension left.
            self.loading, variate = 0 * self.loading, 0 * variate
        return variate

    def deflate(self, variate: np.ndarray) -> None:
        pattern = self.back(variate) / (variate @ variate + 1e-30)
        self.rest -= np.outer(variate[self.training], pattern)
        self.steps.append((self.loading, pattern))

    def variates(self) -> np.ndarray:
        """For all of the view's samples: X W (P'W)^-1, where P'W is unit upper triangular."""
        loadings, patterns = map(np.array, zip(*self.steps, strict=True))
        mixing = np.triu(patterns @ loadings.T, 1) + np.eye(len(loadings))
        return (self.values @ loadings.T - loadings @ self.centre) @ np.linalg.inv(mixing)


def _unit(vector: np.ndarray) -> np.ndarray:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-30))


class PLSDA(Classifier):
    """Block partial least squares discriminant analysis (Singh et al. 2019).

    A component has a unit loading a_k for each block, the scaled class indicators being one, and
    maximises sum_jk c_jk cov(X_j a_j, X_k a_k). c is 1 between a view and the indicators, and
    `design` between two views. Each view votes for the nearest class centroid in its components,
    and weighs as their mean correlation with the indicators' components.
    """

    _learner = _PLSDA

    _: KW_ONLY
    n_components: int | None = setting(
        None,
        "None lets inner folds choose up to K + 1 for K classes; K - 1 if a class is too small.",
        minimum=1,
    )
    design: float = setting(0.1, "How far views are to agree.", minimum=0, maximum=1)
    inner_folds: int = setting(3, "Folds that choose the components.", minimum=2)
