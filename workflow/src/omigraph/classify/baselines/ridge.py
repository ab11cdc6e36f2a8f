"""Class-balanced ridge regression on the class indicators, with a free intercept.

One eigendecomposition gives the leave-one-out error of every penalty, and the best one's solution.
Past EXACT labelled samples the penalty is chosen on that many, and conjugate gradients solve for
all folds at once, so that neither an n x n nor a p x p matrix is held.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from omigraph.classify.base import Fit, best_class
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.metrics import balanced_weights
from omigraph.classify.splits import label_share
from omigraph.core.parallel import blocks, matmul, thread_map
from omigraph.preprocessing.prepared import Prepared

PENALTIES_PER_FEATURE = np.logspace(2, -4, 13)
EXACT = 800
# With fewer samples than features, every small penalty validates alike, but on the whole cohort the
# smallest would overfit. So a subsample takes the largest within this share of the least error.
SLACK = 0.02
LARGEST_STORED_GRAM = 3000
TOLERANCE = 1e-4
MAX_ITERATIONS = 1000


@dataclass(frozen=True)
class Solution:
    """Scores are X X[rows]' dual + intercept."""

    rows: np.ndarray
    dual: np.ndarray
    intercept: np.ndarray
    penalty: float


class Ridge(Concatenated):
    """Minimises sum_i w_i |Y_i - x_i B - b|^2 + penalty |B|^2, with w balancing the classes."""

    def __init__(self, views: Sequence[Prepared], settings: Mapping[str, Any], seed: int) -> None:
        super().__init__(views, settings, seed)
        small = len(self.samples) <= min(LARGEST_STORED_GRAM, 2 * self.values.shape[1])
        self._gram = matmul(self.values, self.values.T) if small else None

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        return self.fit_many([y], classes)[0]

    def fit_many(self, labellings: Sequence[np.ndarray], classes: int) -> list[Fit]:
        tuned = thread_map(lambda y: self._tune(y, classes), labellings)
        if all(np.count_nonzero(y >= 0) <= EXACT for y in labellings):
            scores = thread_map(self._scores, tuned)
        else:
            scores = self._iterate(labellings, [one.penalty for one in tuned], classes)
        return [
            Fit(own, best_class(own, y), details={"penalty": one.penalty})
            for own, y, one in zip(scores, labellings, tuned, strict=True)
        ]

    def _tune(self, y: np.ndarray, classes: int) -> Solution:
        rows, slack = np.flatnonzero(y >= 0), 0.0
        if len(rows) > EXACT:
            rows, slack = label_share(y, EXACT / len(rows), [0], self.seed)[0].train, SLACK
        weights = balanced_weights(y[rows])
        shares, roots = weights / len(rows), np.sqrt(weights)[:, None]
        spectrum, basis, means = self._decompose(rows, shares, roots)
        targets = np.eye(classes)[y[rows]]
        wanted = roots * (targets - shares @ targets)
        projected, squares = basis.T @ wanted, basis**2

        def left_out_error(penalty: float) -> float:
            kept = spectrum / (spectrum + penalty)
            residuals = wanted - basis @ (kept[:, None] * projected)
            return np.sum((residuals / np.maximum(1 - squares @ kept - shares, 1e-9)[:, None]) ** 2)

        penalties = PENALTIES_PER_FEATURE * self.values.shape[1]
        errors = np.array([left_out_error(penalty) for penalty in penalties])
        penalty = penalties[errors <= (1 + slack) * errors.min()].max()
        dual = roots * (basis @ (projected / (spectrum + penalty)[:, None]))
        return Solution(rows, dual, shares @ targets - means @ dual, float(penalty))

    def _decompose(
        self, rows: np.ndarray, shares: np.ndarray, roots: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Eigenpairs of the centred, weighted Gram matrix, and each row's product with the mean."""
        if 2 * self.values.shape[1] < len(rows):
            values = self.values[rows].astype(float)
            basis, singular, _ = np.linalg.svd(roots * (values - shares @ values), False)
            return singular**2, basis, values @ (shares @ values)
        if self._gram is None:
            values = self.values[rows]
            gram = (values @ values.T).astype(float)
        else:
            gram = self._gram[np.ix_(rows, rows)].astype(float)
        means = gram @ shares
        spectrum, basis = np.linalg.eigh(
            (gram - means - means[:, None] + means @ shares) * roots * roots.T
        )
        return np.maximum(spectrum, 0), basis, means

    def _scores(self, solution: Solution) -> np.ndarray:
        if self._gram is not None:
            return self._gram[:, solution.rows] @ solution.dual + solution.intercept
        coefficients = self.values[solution.rows].T @ solution.dual.astype(np.float32)
        return self.values @ coefficients + solution.intercept

    def _iterate(
        self, labellings: Sequence[np.ndarray], penalties: Sequence[float], classes: int
    ) -> list[np.ndarray]:
        """Solve the normal equations, with a column for each class of each labelling."""
        used = np.max(labellings, axis=0) >= 0
        values = self.values if used.mean() > 0.8 else self.values[used]
        labellings = labellings if values is self.values else [y[used] for y in labellings]
        weights = np.zeros((len(values), len(labellings)), np.float32)
        for column, y in zip(weights.T, labellings, strict=True):
            column[y >= 0] = balanced_weights(y[y >= 0])
        weights = np.repeat(weights, classes, axis=1)
        ridges = np.repeat(penalties, classes).astype(np.float32)
        targets = np.hstack([y[:, None] == np.arange(classes) for y in labellings])

        def mean(columns: np.ndarray) -> np.ndarray:
            return (weights * columns).sum(axis=0, dtype=float) / weights.sum(axis=0, dtype=float)

        def back(columns: np.ndarray) -> np.ndarray:
            weighted = weights * (columns - mean(columns).astype(np.float32))
            parts = blocks(len(weighted), 2048)
            return np.transpose(
                sum(thread_map(lambda rows: weighted[rows].T @ values[rows], parts))
            )

        coefficients = _conjugate_gradients(
            lambda trial: back(matmul(values, trial)) + ridges * trial, back(targets)
        )
        intercepts = mean(targets) - mean(matmul(values, coefficients))
        return np.hsplit(matmul(self.values, coefficients) + intercepts, len(labellings))


def _conjugate_gradients(
    apply: Callable[[np.ndarray], np.ndarray], right: np.ndarray
) -> np.ndarray:
    """Solve apply(x) = right. Each column takes its own steps, so that no fold sways another."""
    solution, residual, direction = np.zeros_like(right), right.copy(), right.copy()
    size = (residual**2).sum(axis=0)
    enough = TOLERANCE**2 * size
    for _ in range(MAX_ITERATIONS):
        if not (active := size > enough).any():
            break
        image = apply(direction)
        step = active * size / np.where(active, (direction * image).sum(axis=0), 1)
        solution += step * direction
        residual -= step * image
        previous, size = size, (residual**2).sum(axis=0)
        direction = residual + active * size / np.where(active, previous, 1) * direction
    return solution
