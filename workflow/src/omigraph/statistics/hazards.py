"""Cox models of the clusters, alone and beside covariates.

A level whose members have no event while others are at risk, or whose events all come before the
others', has an infinite estimate. Such levels are found exactly and become strata, which is the
limit that the likelihood tends to. They are reported as not estimable, and the others' ratios and
the likelihood-ratio test stay valid.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtrc

from omigraph.statistics.association import is_numeric
from omigraph.statistics.curves import followed
from omigraph.statistics.hypotheses import NotTestable

FEW_EVENTS = 5
MOST_LEVELS = 50
COLUMNS = [
    "model", "variable", "level", "reference", "samples", "events", "hazard_ratio", "lower",
    "upper", "p", "p_variable", "p_proportional", "note",
]  # fmt: skip
_DIVERGED = 30  # The standard error of a log ratio, per level or standard deviation.


@dataclass(frozen=True)
class _Coded:
    """A variable in the model: its table rows, their design columns by row, and its strata."""

    rows: list[dict[str, Any]]
    design: dict[int, np.ndarray]
    strata: np.ndarray
    df: int
    scale: float = 1.0


def hazard_ratios(
    clusters: pd.Series, survival: pd.DataFrame | None, covariates: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row per level of each variable, in the unadjusted model and in that with `covariates`.

    The reference is the largest level with an event. A numeric covariate's ratio is per unit.
    The adjusted model takes the samples that have every covariate.
    """
    rows = []
    if survival is not None:
        cohort = followed(clusters, survival)
        rows += _model("unadjusted", cohort, pd.DataFrame(index=cohort.index))
        if covariates is not None and len(covariates.columns):
            known = covariates.reindex(cohort.index).dropna()
            rows += _model("adjusted", cohort.loc[known.index], known)
    return pd.DataFrame(rows, columns=COLUMNS).astype({"samples": "Int64", "events": "Int64"})


def _model(name: str, cohort: pd.DataFrame, covariates: pd.DataFrame) -> list[dict[str, Any]]:
    why = "" if cohort["event"].any() else "no events"
    why = why if len(cohort) else "no sample has all of the model's values"
    for column, variable in covariates.items():
        if not is_numeric(variable) and variable.nunique() > MOST_LEVELS:
            why = f"{column} has more than {MOST_LEVELS} levels"
    if why:
        return [{"model": name, "variable": "cluster", "note": f"not estimable: {why}"}]
    coded = [_levels(cohort["cluster"], cohort)]
    for _, variable in covariates.items():
        coded.append((_numeric if is_numeric(variable) else _levels)(variable, cohort))
    try:
        likelihood, terms = _fit(cohort, coded, estimates=True)
        if coded[0].df:
            gain = max(likelihood - _fit(cohort, coded[1:])[0], 0)
            for row in coded[0].rows:
                row["p_variable"] = chdtrc(coded[0].df, 2 * gain)
    except NotTestable as reason:
        terms = None
        for row in (row for variable in coded for row in variable.rows):
            row.update(hazard_ratio=np.nan, note=f"not estimable: {reason}")
    if terms is not None:
        places = [(variable, place) for variable in coded for place in variable.design]
        for (variable, place), term in zip(places, terms.itertuples(index=False), strict=True):
            _fill(variable.rows[place], term, variable.scale)
    return [{"model": name, **row} for variable in coded for row in variable.rows]


def _fill(row: dict[str, Any], term: Any, scale: float) -> None:
    if "note" not in row:
        row["hazard_ratio"], row["lower"], row["upper"] = np.exp(np.array(term[:3]) / scale)
        row["p"], row["p_proportional"] = term[3:]
        if row["events"] < FEW_EVENTS:
            row["note"] = f"rests on fewer than {FEW_EVENTS} events"


def _numeric(variable: pd.Series, cohort: pd.DataFrame) -> _Coded:
    row = {"variable": variable.name, "samples": len(cohort), "events": cohort["event"].sum()}
    strata, values = np.zeros(len(cohort), int), variable.to_numpy(float)
    if not np.ptp(values):
        return _Coded([{**row, "note": "not estimable: only one value"}], {}, strata, 0)
    return _Coded([row], {0: (values - values.mean()) / values.std()}, strata, 1, values.std())


def _levels(variable: pd.Series, cohort: pd.DataFrame) -> _Coded:
    codes, names = pd.factorize(variable, sort=True)
    sizes, events = np.bincount(codes), np.bincount(codes, cohort["event"])
    last = cohort["time"].groupby(codes).max().to_numpy()
    first = cohort["time"].where(cohort["event"] > 0, np.inf).groupby(codes).min().to_numpy()
    # One level bounds another if it has an event while the other is at risk.
    parts = connected_components(first[:, None] <= last, connection="strong")[1]
    preferred = np.lexsort((-sizes, events == 0))
    baselines = {parts[level]: level for level in preferred[::-1]}
    reference, rows, design = preferred[0], [], {}
    for level, name in enumerate(names):
        row = {"variable": variable.name, "level": str(name), "reference": str(names[reference])}
        row.update(samples=sizes[level], events=events[level])
        if level != baselines[parts[level]]:
            design[level] = (codes == level).astype(float)
        if len(names) == 1:
            row["note"] = "not estimable: only one level"
        elif level == reference:
            row.update(hazard_ratio=1.0, note="reference")
        elif not events[level]:
            row["note"] = "not estimable: no events"
        elif parts[level] != parts[reference]:
            side = "before" if first[level] < first[reference] else "after"
            row["note"] = f"not estimable: all its events come {side} the reference's"
        rows.append(row)
    at_risk = int(np.sum(last >= first.min()))
    return _Coded(rows, design, parts[codes], at_risk - 1)


def _fit(
    cohort: pd.DataFrame, coded: list[_Coded], estimates: bool = False
) -> tuple[float, pd.DataFrame | None]:
    """The log partial likelihood and, per design column, its interval, p and proportionality."""
    from lifelines import CoxPHFitter  # slow to import
    from lifelines.exceptions import ConvergenceError, ConvergenceWarning
    from lifelines.statistics import proportional_hazard_test

    columns = [column for variable in coded for column in variable.design.values()]
    terms = [f"term{number:03}" for number in range(len(columns))]
    if len(terms) > cohort["event"].sum():
        raise NotTestable(f"{len(terms)} terms are too many for {cohort['event'].sum():.0f} events")
    strata = np.column_stack([np.zeros(len(cohort), int), *(variable.strata for variable in coded)])
    data = cohort[["time", "event"]].assign(
        stratum=np.unique(strata, axis=0, return_inverse=True)[1],
        **dict(zip(terms, columns, strict=True)),
    )
    first_event = data["time"].where(data["event"] > 0).groupby(data["stratum"]).transform("min")
    data = data[data["time"] >= first_event].reset_index(drop=True)
    if not terms:
        return sum(_null_likelihood(part) for _, part in data.groupby("stratum")), None
    centred = data[terms] - data.groupby("stratum")[terms].transform("mean")
    if np.linalg.matrix_rank(centred, tol=1e-6) < len(terms):
        raise NotTestable("one variable is determined by the others")
    with warnings.catch_warnings(action="ignore"):
        warnings.filterwarnings("error", "Newton-Raphson")
        try:
            fit = CoxPHFitter().fit(data, "time", "event", strata="stratum")
        except (ConvergenceError, ConvergenceWarning):
            fit = None
        if fit is None or not (fit.standard_errors_ < _DIVERGED).all():
            raise NotTestable("the variables order the events perfectly, so the fit diverges")
        if not estimates:
            return fit.log_likelihood_, None
        table = fit.summary[["coef", "coef lower 95%", "coef upper 95%", "p"]]
        check = proportional_hazard_test(fit, data, time_transform="km")
    return fit.log_likelihood_, table.assign(proportional=check.p_value)


def _null_likelihood(stratum: pd.DataFrame) -> float:
    """With Efron's ties, each event takes one more sample from those at risk."""
    events = np.sort(stratum.loc[stratum["event"] > 0, "time"])
    at_risk = len(stratum) - np.searchsorted(np.sort(stratum["time"]), events)
    return -np.log(at_risk - (np.arange(len(events)) - np.searchsorted(events, events))).sum()
