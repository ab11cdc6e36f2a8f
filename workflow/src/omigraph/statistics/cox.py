"""Cox's proportional hazards model, with Efron's ties and strata, as R's `coxph` and `cox.zph`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from omigraph.statistics.curves import risk_sets
from omigraph.statistics.hypotheses import NotTestable

_MOST_STEPS = 50
_TOLERANCE = 1e-9
_DIVERGED = 30  # The standard error of a coefficient, for terms of about unit scale.


class PartialLikelihood:
    """The log partial likelihood of a design, with a row per sample and a column per term."""

    def __init__(
        self,
        design: np.ndarray,
        time: np.ndarray,
        event: np.ndarray,
        strata: np.ndarray | None = None,
    ) -> None:
        strata = np.zeros(len(time), int) if strata is None else strata
        self.design, self.time, self.event = design - design.mean(axis=0), time, event > 0
        order = np.argsort(time, kind="stable")
        parts = (order[strata[order] == stratum] for stratum in np.unique(strata))
        self._strata = [rows for rows in parts if self.event[rows].any()]

    def __call__(
        self, coefficients: np.ndarray, weights: np.ndarray | None = None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """Its value, gradient and information. `weights` scales each event's share of the last two.

        Weights are a function of time, given per sample.
        """
        weights = np.ones(len(self.time)) if weights is None else weights
        parts = [self._stratum(rows, coefficients, weights[rows]) for rows in self._strata]
        value, gradient, information = map(sum, zip(*parts, strict=True))
        return float(value), np.asarray(gradient), np.asarray(information)

    def _stratum(
        self, rows: np.ndarray, coefficients: np.ndarray, weights: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        x, time, event = self.design[rows], self.time[rows], self.event[rows]
        linear = x @ coefficients
        linear -= linear.max()
        risk = np.exp(linear)
        weighted = risk[:, None] * np.column_stack([np.ones(len(x)), x])
        _, first, run = np.unique(time, return_index=True, return_inverse=True)
        tie = run[event]
        # Efron: the j-th of d tied events meets a risk set that has lost j / d of each of them.
        lost = (np.arange(len(tie)) - np.searchsorted(tie, tie)) / np.bincount(tie)[tie]
        at_risk = np.cumsum(weighted[::-1], axis=0)[::-1][first]
        sums = at_risk[tie] - lost[:, None] * np.add.reduceat(weighted * event[:, None], first)[tie]
        means, weight = sums[:, 1:] / sums[:, :1], weights[event]
        hazard, spared = (
            np.bincount(tie, share * weight / sums[:, 0], len(first)) for share in (1, lost)
        )
        expected = risk * (np.cumsum(hazard)[run] - event * spared[run])
        return (
            linear[event].sum() - np.log(sums[:, 0]).sum(),
            weight @ (x[event] - means),
            (x.T * expected) @ x - (means.T * weight) @ means,
        )


@dataclass(frozen=True)
class CoxFit:
    """Log hazard ratios, their standard errors, and the log partial likelihood that they reach."""

    coefficients: np.ndarray
    errors: np.ndarray
    log_likelihood: float


def fit_cox(likelihood: PartialLikelihood, penalty: float = 0.0) -> CoxFit:
    """Newton's method with step halving, on the likelihood less `penalty` |b|^2 / 2."""
    terms = likelihood.design.shape[1]

    def penalised(point: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        with np.errstate(all="ignore"):
            value, gradient, information = likelihood(point)
        value -= penalty * point @ point / 2
        return value, gradient - penalty * point, information + penalty * np.eye(terms)

    coefficients = np.zeros(terms)
    value, gradient, information = penalised(coefficients)
    if terms and np.linalg.eigvalsh(information)[0] < 1e-8:
        raise NotTestable("one variable is determined by the others")
    step = np.linalg.solve(information, gradient)
    for _ in range(_MOST_STEPS):
        if np.abs(step).max(initial=0) < _TOLERANCE:
            if (np.linalg.eigvalsh(information) < _DIVERGED**-2).any():
                break
            return CoxFit(coefficients, np.sqrt(np.diag(np.linalg.inv(information))), value)
        trial = penalised(coefficients + step)
        if np.isfinite(trial[2]).all() and value - _TOLERANCE * abs(value) <= trial[0] < np.inf:
            coefficients, (value, gradient, information) = coefficients + step, trial
            step = np.linalg.lstsq(information, gradient)[0]
        else:
            step = step / 2
    raise NotTestable("the variables order the events perfectly, so the fit diverges")


def proportional_hazards(
    likelihood: PartialLikelihood, fit: CoxFit, blocks: Sequence[np.ndarray]
) -> list[float]:
    """For each block of terms, the p-value of the score test that their ratios change with time.

    Time is on the Kaplan-Meier scale (Grambsch and Therneau, 1994).
    """
    times, at_risk, events, _ = risk_sets(likelihood.time, likelihood.event)
    clock = 1 - np.r_[1, np.cumprod(1 - events / at_risk)][np.searchsorted(times, likelihood.time)]
    clock -= clock[likelihood.event].mean()
    plain, (_, score, mixed), squared = (likelihood(fit.coefficients, clock**i) for i in range(3))
    variance = squared[2] - mixed @ np.linalg.solve(plain[2], mixed)

    def p_value(block: np.ndarray) -> float:
        own, u = variance[np.ix_(block, block)], score[block]
        if not len(block) or np.linalg.eigvalsh(own)[0] < 1e-10:
            return np.nan
        return float(chdtrc(len(block), u @ np.linalg.solve(own, u)))

    return [p_value(block) for block in blocks]
