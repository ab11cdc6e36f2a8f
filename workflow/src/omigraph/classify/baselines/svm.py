"""A support vector machine with a radial kernel."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import partial
from typing import Any

import numpy as np

from omigraph.classify.base import Fit
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.estimator import Classifier
from omigraph.classify.kernel_machine import COSTS, tuned_svm
from omigraph.classify.settings import Priors, priors_setting
from omigraph.core.limits import require_memory
from omigraph.core.parallel import thread_count
from omigraph.core.settings import setting
from omigraph.graphs.distances import squared_euclidean
from omigraph.preprocessing.prepared import Prepared


class _SVM(Concatenated):
    only_products = True

    def __init__(
        self, views: Sequence[Prepared], parameters: "SVM", seed: int, graphs: Any = None
    ) -> None:
        super().__init__(views, parameters, seed)
        n = len(self.samples)
        require_memory(f"svm on {n:,} samples", (4 + 24 * thread_count()) * n**2)
        self._distances = squared_euclidean(self.values) / self.width

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        svm = self.parameters
        kernels = [partial(self._kernel, gamma) for gamma in svm.gammas]
        return tuned_svm(kernels, y, classes, self.seed, svm.priors, svm.costs)

    def _kernel(self, gamma: float, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.exp(-gamma * self._distances[np.ix_(rows, columns)]).astype(float)


class SVM(Classifier):
    """scikit-learn's SVC with the kernel exp(-gamma |x - z|^2 / p), for all views' p features.

    Inner folds choose gamma and the cost.
    """

    _learner = _SVM

    _: KW_ONLY
    priors: Priors = priors_setting()
    gammas: tuple[float, ...] = setting((1.0, 0.25, 3.0), "The values of gamma to try.")
    costs: tuple[float, ...] = setting(COSTS, "The costs to try.")
