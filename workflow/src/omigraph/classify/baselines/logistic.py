"""Multinomial logistic regression with the elastic net penalty.

The inner folds and the whole fit follow the path of penalties together, as columns of one problem.
Only features that would leave 0 are gathered, so a wide view costs a few passes for each penalty.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY

import numpy as np
from scipy.special import softmax

from omigraph.classify.base import Fit, sample_weights
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.estimator import ProbabilisticClassifier
from omigraph.classify.settings import Priors, priors_setting
from omigraph.classify.tuning import inner_splits
from omigraph.core.settings import setting

FEW_LABELS = 100
STANDARD_ERRORS = 2
MAX_STEPS = 500
# A feature joins when its gradient exceeds the L1 penalty by this share.
SLACK = 0.05
# So many features may join at once or, if that is more, as many as there are already.
ENTRANTS = 2000
# The path ends before a penalty that more features would overcome, which bounds time and memory.
MOST_FEATURES = 50_000


class _Logistic(Concatenated):
    def fit(self, y: np.ndarray, classes: int) -> Fit:
        logistic, rows = self.parameters, np.flatnonzero(y >= 0)
        present, labels = np.unique(y[rows], return_inverse=True)
        splits = inner_splits(labels, logistic.inner_folds, self.seed)
        labellings = [labels, *(split.labelling(labels) for split in splits)]
        weights = np.array([sample_weights(own, logistic.priors) for own in labellings])
        path = _Path(self.values, rows, labels, weights, logistic.tolerance)
        held = np.concatenate([np.empty(0, int), *(split.test for split in splits)])
        folds = np.repeat(np.arange(len(splits)) + 1, [len(split.test) for split in splits])
        found, losses = [], []
        for ratio in logistic.l1_ratios:
            totals = []
            for penalty, log_p, scores in path.follow(ratio, logistic.penalties):
                found.append(({"penalty": penalty, "l1_ratio": ratio}, scores))
                losses.append(-weights[0, held] * log_p[folds, held])
                totals.append(losses[-1].sum())
                if len(held) > FEW_LABELS and len(totals) - np.argmin(totals) > 2:
                    break
        # A few labels favour a model that says nothing, so the last one must be clearly beaten.
        gaps = np.array(losses) - losses[-1]
        bounds = gaps.sum(axis=1) + STANDARD_ERRORS * np.linalg.norm(gaps, axis=1)
        details, scores = found[::-1][np.argmin(bounds[::-1])]
        probabilities = np.zeros((len(y), classes))
        probabilities[:, present] = softmax(scores.astype(float), axis=1)
        return Fit(probabilities, probabilities.argmax(axis=1), probabilities, details=details)


class _Path:
    """A problem for each row of `weights`. Arrays are problems x classes x samples or features."""

    def __init__(
        self,
        values: np.ndarray,
        rows: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray,
        tolerance: float,
    ) -> None:
        self.values, self.rows, self.tolerance, self.step = values, rows, tolerance, 0.1
        self.weights = (weights / weights.sum(axis=1, keepdims=True))[:, None].astype(np.float32)
        self.truth = (labels == np.unique(labels)[:, None]).astype(np.float32)

    def follow(
        self, ratio: float, shares: tuple[float, ...]
    ) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
        """Each penalty, its log probabilities of the labels, and the first problem's scores."""
        active, design = np.empty(0, int), np.ones((len(self.rows), 1), np.float32)
        fitted = np.log(np.sum(self.weights * self.truth, axis=2, keepdims=True) + 1e-6)
        pull = self._pull(self._evaluate(self._scores(design, fitted))[1])
        for l1 in max(float(pull.max()), 1e-6) * np.array(shares):
            if len(active) and np.count_nonzero(pull > l1) > MOST_FEATURES:
                return
            solved = False
            while True:
                pull[active] = 0
                entrants = np.flatnonzero(pull > l1 * (1 + SLACK))
                if solved and not len(entrants):
                    break
                entrants = entrants[np.argsort(-pull[entrants])[: max(ENTRANTS, len(active))]]
                kept = np.append(fitted[..., :-1].any(axis=(0, 1)) | solved, True)
                active = np.append(entrants, active[kept[:-1]])
                fitted = np.pad(fitted[..., kept], ((0, 0), (0, 0), (len(entrants), 0)))
                chosen = self.values.take(active, axis=1)
                design = np.pad(chosen[self.rows], ((0, 0), (0, 1)), constant_values=1)
                fitted, solved = self._solve(design, fitted, float(l1), 1 / ratio - 1), True
                log_p, residuals = self._evaluate(self._scores(design, fitted))
                pull = self._pull(residuals)
            yield float(l1 / ratio), log_p, chosen @ fitted[0, :, :-1].T + fitted[0, :, -1]

    @staticmethod
    def _scores(design: np.ndarray, fitted: np.ndarray) -> np.ndarray:
        return (fitted.reshape(-1, design.shape[1]) @ design.T).reshape(*fitted.shape[:2], -1)

    def _evaluate(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log probability of each sample's label, and the weighted residuals."""
        scores = scores - scores.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(scores, -30))
        total = odds.sum(axis=1, keepdims=True)
        log_p = np.sum(scores * self.truth, axis=1) - np.log(total[:, 0])
        return log_p, (self.weights * (odds / total - self.truth)).reshape(-1, len(self.rows))

    def _pull(self, residuals: np.ndarray) -> np.ndarray:
        """Each feature's largest gradient; the L1 penalty keeps it at 0 only if it is larger."""
        padded = np.zeros((len(residuals), len(self.values)), np.float32)
        padded[:, self.rows] = residuals
        return np.asarray(np.abs(padded @ self.values).max(axis=0))

    def _solve(self, design: np.ndarray, fitted: np.ndarray, l1: float, l2: float) -> np.ndarray:
        """FISTA (Beck and Teboulle 2009), with a step that adapts and momentum that restarts.

        The last column is the intercept. `l2` is a multiple of `l1`.
        """
        limits = np.append(np.full(design.shape[1] - 1, l1), 0).astype(np.float32)
        scores = self._scores(design, fitted)
        ahead, scores_ahead, age, values = fitted, scores, 0, []
        for _ in range(MAX_STEPS):
            log_p, residuals = self._evaluate(scores_ahead)
            gradient = (residuals @ design).reshape(fitted.shape)
            while True:
                trial, bounds = ahead - self.step * gradient, self.step * limits
                trial = (trial - np.clip(trial, -bounds, bounds)) / (1 + l2 * bounds)
                move, following = trial - ahead, self._scores(design, trial)
                loss = -np.vdot(self.weights, self._evaluate(following)[0])
                expected = np.vdot(gradient + move / (2 * self.step), move)
                if loss + np.vdot(self.weights, log_p) <= expected + 1e-6 * (1 + loss):
                    break
                self.step /= 2
            values.append(loss + np.sum((np.abs(trial) + l2 / 2 * trial**2) @ limits))
            age = 0 if len(values) > 1 and values[-1] > values[-2] else age + 1
            momentum = age / (age + 3)
            ahead = trial + momentum * (trial - fitted)
            scores_ahead = following + momentum * (following - scores)
            fitted, scores, self.step = trial, following, min(1.1 * self.step, 1e4)
            if len(values) > 10 and values[-11] - values[-1] < self.tolerance * values[-1]:
                break
        return fitted


class Logistic(ProbabilisticClassifier):
    """Multinomial logistic regression on all views' features x, with the elastic net penalty.

    Minimises -mean_i w_i log softmax(x_i B + b)[y_i] + penalty (r |B|_1 + (1 - r) |B|^2 / 2), where
    the weights w impose the priors. The penalty and the ratio r have the least deviance on inner
    folds, as in glmnet (Zou and Hastie 2005; Friedman et al. 2010).
    """

    _learner = _Logistic

    _: KW_ONLY
    priors: Priors = priors_setting()
    l1_ratios: tuple[float, ...] = setting((0.5, 0.02), "The values of r to try, each above 0.")
    penalties: tuple[float, ...] = setting(
        tuple(0.5**power for power in range(1, 10)),
        "The penalties to try, falling, as shares of the least one that keeps no feature.",
    )
    inner_folds: int = setting(3, "Folds that choose them.", minimum=2)
    tolerance: float = setting(
        0.003,
        "Stop when ten steps lower the objective by less than this share.",
        exclusiveMinimum=0,
    )
