"""The yardstick for the views' risk score: a Cox model of clinical variables, on the same folds."""

import numpy as np
import pandas as pd

from omigraph.preprocessing.covariates import describe, design
from omigraph.statistics.cox import PartialLikelihood, fit_cox
from omigraph.statistics.hazards import MOST_LEVELS
from omigraph.statistics.variables import is_numeric

PENALTY = 0.1  # Keeps rare and collinear levels, such as T within stage, finite.


def usable(clinical: pd.DataFrame) -> pd.DataFrame:
    """The variables that vary, are at least half filled and are no kind of id."""
    keep = [
        2 * column.count() >= len(column)
        and 1 < column.nunique() <= (len(column) if is_numeric(column) else MOST_LEVELS)
        for _, column in clinical.items()
    ]
    return clinical.loc[:, keep]


def cox_scores(
    training: pd.DataFrame, held_out: pd.DataFrame, survival: pd.DataFrame
) -> np.ndarray:
    """The held-out log hazards. A missing value or an unseen level counts as the average."""
    terms = describe(training)
    seen = {
        name: column if is_numeric(column) else column.where(column.isin(training[name]))
        for name, column in held_out.items()
    }
    fitted = design(training, terms, training.index)
    varies = np.ptp(fitted, axis=0) > 1e-9
    time, event = survival.loc[training.index, ["time", "event"]].to_numpy(float).T
    if not varies.any() or not event.any():
        return np.zeros(len(held_out))
    spread = fitted[:, varies].std(axis=0, ddof=1)
    fit = fit_cox(PartialLikelihood(fitted[:, varies] / spread, time, event), PENALTY * len(time))
    return design(pd.DataFrame(seen), terms, held_out.index)[:, varies] @ (
        fit.coefficients / spread
    )
