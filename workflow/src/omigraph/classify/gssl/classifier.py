"""GSSL with each view's linear and graph kernel weighted by the evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from omigraph.classify.base import Classifier, Fit, best_class
from omigraph.graphs.neighbours import Graph, view_graph
from omigraph.preprocessing.prepared import Prepared


class DefaultGSSL(Classifier):
    """F = K[:, l] (K[l, l] + s I)^-1 Y, with K a weighted sum of kernels."""

    def __init__(
        self,
        views: Sequence[Prepared],
        settings: Mapping[str, Any],
        seed: int,
        graphs: Mapping[str, Graph] | None = None,
    ) -> None:
        super().__init__(views, settings, seed)
        n = len(self.samples)
        self.kernels = np.zeros((2 * len(views), n, n))
        for number, view in enumerate(views):
            weights = ((graphs or {}).get(view.name) or view_graph(view)).weights.toarray()
            root = np.sqrt(weights.sum(axis=1))
            smooth = np.linalg.inv(21 * np.eye(len(root)) - 20 * weights / np.outer(root, root))
            rows = np.searchsorted(self.samples, view.samples)
            for offset, kernel in enumerate((view.values @ view.values.T, smooth)):
                kernel = kernel - kernel.mean(0) - kernel.mean(1)[:, None] + kernel.mean()
                self.kernels[2 * number + offset][np.ix_(rows, rows)] = (
                    kernel / kernel.diagonal().mean()
                )

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        rows = np.flatnonzero(y >= 0)
        targets = np.eye(classes)[y[rows]]
        shares = targets.mean(axis=0)
        targets -= shares
        parts = np.concatenate([self.kernels[:, rows][:, :, rows], np.eye(len(rows))[None]])
        weights = np.full(len(parts), (targets.var() + 1e-6) / len(parts))
        for _ in range(15):
            inverse = np.linalg.inv(np.tensordot(weights, parts, 1))
            dual = inverse @ targets
            gain = np.tensordot(parts, dual @ dual.T) / classes / np.tensordot(parts, inverse)
            weights = weights * np.sqrt(np.maximum(gain, 0)) + 1e-6
        by_kernel = weights[:-1, None, None] * (self.kernels[:, :, rows] @ dual)
        by_view = by_kernel[::2] + by_kernel[1::2]
        scores = by_view.sum(axis=0) / np.sqrt(np.maximum(shares, 1e-9))
        spread = by_view.var(axis=1).sum(axis=1) + 1e-30
        return Fit(scores, best_class(scores, y), softmax(3 * scores, 1), spread / spread.sum())
