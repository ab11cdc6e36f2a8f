"""The yardstick for the views' risk score: a Cox model of clinical variables, on the same folds."""

import warnings

import numpy as np
import pandas as pd

from omigraph.preprocessing.covariates import describe, design
from omigraph.statistics.association import is_numeric
from omigraph.statistics.hazards import MOST_LEVELS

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
    from lifelines import CoxPHFitter  # slow to import

    terms = describe(training)
    seen = {
        name: column if is_numeric(column) else column.where(column.isin(training[name]))
        for name, column in held_out.items()
    }
    fitted = design(training, terms, training.index)
    varies = np.ptp(fitted, axis=0) > 1e-9
    outcome = survival.loc[training.index, ["time", "event"]].reset_index(drop=True)
    if not varies.any() or not outcome["event"].any():
        return np.zeros(len(held_out))
    data = pd.DataFrame(fitted[:, varies]).add_prefix("term").join(outcome)
    with warnings.catch_warnings(action="ignore"):
        weights = CoxPHFitter(penalizer=PENALTY).fit(data, "time", "event").params_.to_numpy()
    return design(pd.DataFrame(seen), terms, held_out.index)[:, varies] @ weights
