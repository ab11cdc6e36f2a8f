"""A support vector machine with a radial kernel."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from omigraph.classify.base import Fit
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.kernel_machine import tuned_svm
from omigraph.core.limits import require_memory
from omigraph.core.parallel import thread_count
from omigraph.graphs.distances import squared_euclidean
from omigraph.preprocessing.prepared import Prepared


class SVM(Concatenated):
    """The kernel is exp(-gamma |x - z|^2 / p) for p features; gamma and the cost are tuned."""

    gammas: tuple[float, ...] = (1.0, 0.25, 3.0)

    def __init__(self, views: Sequence[Prepared], settings: Mapping[str, Any], seed: int) -> None:
        super().__init__(views, settings, seed)
        n = len(self.samples)
        require_memory(f"svm on {n:,} samples", (4 + 24 * thread_count()) * n**2)
        self._distances = squared_euclidean(self.values) / self.values.shape[1]

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        kernels = [partial(self._kernel, gamma) for gamma in self.gammas]
        return tuned_svm(kernels, y, classes, self.seed)

    def _kernel(self, gamma: float, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.exp(-gamma * self._distances[np.ix_(rows, columns)]).astype(float)
