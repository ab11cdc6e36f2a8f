"""A support vector machine on whichever of several kernels validates best."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from omigraph.classify.base import Fit, best_class
from omigraph.classify.settings import Priors
from omigraph.classify.splits import Split
from omigraph.classify.tuning import best_candidate

COSTS = (1.0, 4.0, 32.0, 0.25)
INNER_FOLDS = 3

# The kernel between the samples at two lists of positions.
Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]


def tuned_svm(
    kernels: Sequence[Kernel],
    y: np.ndarray,
    classes: int,
    seed: int,
    priors: Priors,
    costs: Sequence[float] = COSTS,
) -> Fit:
    """Choose kernel and cost on inner folds; the first kernel at the first cost wins ties."""

    def predict(split: Split) -> list[np.ndarray]:
        predictions = []
        for kernel in kernels:
            within, across = kernel(split.train, split.train), kernel(split.test, split.train)
            predictions += [
                _machine(cost, within, y[split.train], priors).predict(across) for cost in costs
            ]
        return predictions

    labelled = np.flatnonzero(y >= 0)
    present = np.unique(y[labelled])
    scores = np.full((len(y), classes), -1.0)
    if len(present) == 1:
        return Fit(scores, np.full(len(y), present[0]))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        kernel, cost = list(product(kernels, costs))[
            best_candidate(y, INNER_FOLDS, seed, predict, priors)
        ]
        across = kernel(np.arange(len(y)), labelled)
        machine = _machine(cost, across[labelled], y[labelled], priors)
        decisions = machine.decision_function(across)
    scores[:, present] = decisions if decisions.ndim == 2 else np.outer(decisions, [-1, 1])
    return Fit(scores, best_class(scores, y), details={"cost": cost})


def _machine(cost: float, kernel: np.ndarray, y: np.ndarray, priors: Priors) -> SVC:
    weights = "balanced" if priors == "balanced" else None
    return SVC(C=cost, kernel="precomputed", class_weight=weights).fit(kernel, y)
