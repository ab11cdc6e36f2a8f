"""What the published methods share: in each fit, t-tests, then distances on the chosen features."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, replace
from typing import Any

import numpy as np

from omigraph.classify.base import Fit, Learner
from omigraph.classify.estimator import Classifier
from omigraph.classify.settings import GraphSettings, SelectionSettings
from omigraph.core.limits import require_memory
from omigraph.core.parallel import blocks, thread_count, thread_map
from omigraph.core.settings import setting
from omigraph.graphs import gaussian
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.selection import selected_columns

INNER_FOLDS = 5
BLOCK_FEATURES = 2048


class Published(Classifier):
    """A method that first selects each view's features by a test on the training labels."""

    _: KW_ONLY
    selection: SelectionSettings = setting(SelectionSettings, "The test that selects features.")


class OnGaussianGraphs(Published):
    """A published method whose graphs have the weights exp(-|x_i - x_j|^2 / epsilon)."""

    _: KW_ONLY
    graph: GraphSettings = setting(GraphSettings, "The choice of epsilon and of edges.")


class PublishedLearner(Learner[Any]):
    """A method overrides `decide`. A sample that lacks a view has no edge in that view's graph."""

    def __init__(
        self, views: Sequence[Prepared], parameters: Published, seed: int, graphs: Any = None
    ) -> None:
        super().__init__(views, parameters, seed)
        n = len(self.samples)
        matrices = thread_count() * (3 * len(views) + 4)
        require_memory(f"A published classifier on {n:,} samples", 8 * matrices * n**2)
        self.rows = [np.searchsorted(self.samples, view.samples) for view in views]

    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        """The fit, given the squared distances among each view's samples.

        A sample whose scores are all 0 is one that no label reaches.
        """
        raise NotImplementedError

    def fit_many(self, labellings: Sequence[np.ndarray], classes: int) -> list[Fit]:
        selections = [
            _Selections(view, [y[rows] for y in labellings], self.parameters.selection)
            for view, rows in zip(self.views, self.rows, strict=True)
        ]

        def run(number: int) -> Fit:
            y, distances = labellings[number], [own.distances(number) for own in selections]
            return self._completed(self.decide(distances, y, classes), distances, y)

        return thread_map(run, range(len(labellings)), "folds")

    def graphs(
        self, distances: list[np.ndarray], y: np.ndarray, bandwidth: str | None = None
    ) -> list[np.ndarray]:
        """Each view's Gaussian graph over all samples, by the `graph` settings."""
        options: GraphSettings = self.parameters.graph
        graphs = []
        for own, rows in zip(distances, self.rows, strict=True):
            if (bandwidth or options.bandwidth) == "connected":
                width = gaussian.connected_bandwidth(own, options.factor)
            else:
                width = gaussian.disconnected_bandwidth(own, y[rows] >= 0)
            graph = gaussian.gaussian_graph(own, width, options.neighbours)
            graphs.append(self._padded(graph, rows))
        return graphs

    def mean_over_views(self, matrices: Sequence[np.ndarray], missing: float) -> np.ndarray:
        """Each pair's mean over the views that have both samples, or `missing`."""
        pairs = list(zip(matrices, self.rows, strict=True))
        total = sum(self._padded(matrix, rows) for matrix, rows in pairs)
        count = sum(self._padded(np.ones_like(matrix), rows) for matrix, rows in pairs)
        return np.where(count, total / np.maximum(count, 1), missing)

    def _padded(self, matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
        if len(rows) == len(self.samples):
            return matrix
        whole = np.zeros((len(self.samples),) * 2)
        whole[np.ix_(rows, rows)] = matrix
        return whole

    def _completed(self, fit: Fit, distances: list[np.ndarray], y: np.ndarray) -> Fit:
        """Mark the samples that no label reaches, and let each follow its nearest label."""
        unreached = np.count_nonzero(fit.scores, axis=1) == 0
        if not unreached.any():
            return fit
        labelled = np.flatnonzero(y >= 0)
        # The largest class comes first, so that it takes a sample that shares a view with none.
        labelled = labelled[np.argsort(-np.bincount(y[labelled])[y[labelled]], kind="stable")]
        apart = self.mean_over_views([own / (own.mean() or 1) for own in distances], np.inf)
        closest = y[labelled[apart[:, labelled].argmin(axis=1)]]
        return replace(
            fit, predicted=np.where(unreached, closest, fit.predicted), unreached=unreached
        )


class _Selections:
    """A view's chosen features under several labellings, copied once into contiguous rows."""

    def __init__(
        self, view: Prepared, labellings: Sequence[np.ndarray], options: SelectionSettings
    ) -> None:
        rule = options.p_value, options.top
        if view.name in options.skip:
            rule = 1, None
        chosen = selected_columns(view.values, labellings, *rule)
        used = np.zeros(len(view.features), bool)
        for columns in chosen:
            used[columns] = True
        position, pooled = used.cumsum() - 1, np.flatnonzero(used)
        self._positions = [position[columns] for columns in chosen]
        self._pool = np.empty((len(pooled), len(view.samples)), np.float32)

        def copy(span: slice) -> None:
            self._pool[span] = view.values.T[pooled[span]]

        thread_map(copy, blocks(len(pooled), 512))
        alike = all(len(columns) == len(pooled) for columns in chosen)
        self._shared = self._measure(0) if alike else None

    def distances(self, number: int) -> np.ndarray:
        """Squared distances on the features that this labelling chose."""
        return self._measure(number) if self._shared is None else self._shared

    def _measure(self, number: int) -> np.ndarray:
        positions = self._positions[number]
        # Few features make many ties, which float32 sums would break.
        precision = np.float32 if len(positions) > self._pool.shape[1] else np.float64
        gram = np.zeros((self._pool.shape[1],) * 2)
        for span in blocks(len(positions), BLOCK_FEATURES):
            block = self._pool[positions[span]].astype(precision, copy=False)
            gram += block.T @ block
        return np.maximum(np.add.outer(gram.diagonal(), gram.diagonal()) - 2 * gram, 0)
