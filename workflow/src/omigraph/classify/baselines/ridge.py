"""Ridge regression on the class indicators.

Past `exact` labels, conjugate gradients solve for all folds at once, so that neither an n x n nor
a p x p matrix is held.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY

import numpy as np

from omigraph.classify.base import Fit, best_class, sample_weights
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.estimator import Classifier
from omigraph.classify.settings import Priors, priors_setting
from omigraph.classify.splits import label_share
from omigraph.core.parallel import blocks, matmul, thread_map
from omigraph.core.ridge import Ridge, conjugate_gradients, left_out_errors
from omigraph.core.settings import setting

# With fewer samples than features, every small penalty validates alike, but on the whole cohort the
# smallest would overfit. So a subsample takes the largest within this share of the least error.
SLACK = 0.02


class _Ridge(Concatenated):
    only_products = True

    def fit_many(self, labellings: Sequence[np.ndarray], classes: int) -> list[Fit]:
        penalties = thread_map(lambda y: self._penalty(y, classes), labellings)
        if all(np.count_nonzero(y >= 0) <= self.parameters.exact for y in labellings):
            pairs = zip(labellings, penalties, strict=True)
            scores = thread_map(lambda pair: self._solve(*pair, classes), pairs)
        else:
            scores = self._iterate(labellings, penalties, classes)
        return [
            Fit(own, best_class(own, y), details={"penalty": penalty})
            for own, y, penalty in zip(scores, labellings, penalties, strict=True)
        ]

    def _problem(self, y: np.ndarray, classes: int) -> tuple[np.ndarray, ...]:
        """The centred, weighted design and targets; the samples' shares; and the two means."""
        weights = sample_weights(y, self.parameters.priors)[y >= 0]
        values, targets = self.values[y >= 0], np.eye(classes)[y[y >= 0]]
        shares, roots = weights / len(weights), np.sqrt(weights)[:, None]
        centre, usual = shares @ values, shares @ targets
        return roots * (values - centre), roots * (targets - usual), shares, centre, usual

    def _penalty(self, y: np.ndarray, classes: int) -> float:
        share, slack = self.parameters.exact / np.count_nonzero(y >= 0), 0.0
        if share < 1:
            y, slack = label_share(y, share, [0], self.seed)[0].labelling(y), SLACK
        design, targets, shares, *_ = self._problem(y, classes)
        penalties = np.multiply(self.parameters.penalties, self.width)
        errors = left_out_errors(design, targets, penalties, shares)
        return float(penalties[errors <= (1 + slack) * errors.min()].max())

    def _solve(self, y: np.ndarray, penalty: float, classes: int) -> np.ndarray:
        design, targets, _, centre, usual = self._problem(y, classes)
        coefficients = Ridge(design, penalty).coefficients(targets).astype(np.float32)
        return np.asarray(self.values @ coefficients + usual - centre @ coefficients)

    def _iterate(
        self, labellings: Sequence[np.ndarray], penalties: Sequence[float], classes: int
    ) -> list[np.ndarray]:
        """Solve the normal equations, with a column for each class of each labelling."""
        used = np.max(labellings, axis=0) >= 0
        values = self.values if used.mean() > 0.8 else self.values[used]
        labellings = labellings if values is self.values else [y[used] for y in labellings]
        each = [sample_weights(y, self.parameters.priors) for y in labellings]
        weights = np.repeat(np.array(each, np.float32).T, classes, axis=1)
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

        coefficients = conjugate_gradients(
            lambda trial: back(matmul(values, trial)) + ridges * trial, back(targets)
        )
        intercepts = mean(targets) - mean(matmul(values, coefficients))
        return np.hsplit(matmul(self.values, coefficients) + intercepts, len(labellings))


class RidgeClassifier(Classifier):
    """Ridge regression on the class indicators Y, with a free intercept b.

    Minimises sum_i w_i |Y_i - x_i B - b|^2 + penalty |B|^2 over all views' features x, where the
    weights w impose the priors. The penalty has the least leave-one-out error.
    """

    _learner = _Ridge

    _: KW_ONLY
    priors: Priors = priors_setting()
    penalties: tuple[float, ...] = setting(
        tuple(np.logspace(2, -4, 13).tolist()), "The penalties to try, for each feature."
    )
    exact: int = setting(800, "The penalty is chosen on at most this many labels.", minimum=2)
