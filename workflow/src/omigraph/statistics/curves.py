"""Kaplan-Meier curves per cluster, with their intervals, numbers at risk and medians."""

import numpy as np
import pandas as pd

STEPS = 500
COLUMNS = {
    "survival_curves": ["cluster", "time", "survival", "lower", "upper", "censored"],
    "at_risk": ["cluster", "time", "at_risk"],
    "survival_summary": ["cluster", "samples", "events", "median", "lower", "upper"],
}


def followed(clusters: pd.Series, survival: pd.DataFrame | None) -> pd.DataFrame:
    """`cluster`, `time` and `event` of the clustered samples whose survival is known."""
    if survival is None:
        return pd.DataFrame(columns=["cluster", "time", "event"])
    known = survival[["time", "event"]].reindex(clusters.index).astype(float)
    return known.assign(cluster=clusters).dropna()


def kaplan_meier(clusters: pd.Series, survival: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
    """The tables that COLUMNS names. Intervals are 95%, on the log(-log) scale."""
    cohort = followed(clusters, survival)
    if cohort.empty:
        return {name: pd.DataFrame(columns=columns) for name, columns in COLUMNS.items()}
    from lifelines import KaplanMeierFitter  # slow to import
    from lifelines.utils import qth_survival_time

    ticks = _round_times(cohort["time"].max())
    curves, at_risk, summary = [], [], []
    for cluster, members in cohort.groupby("cluster", observed=True):
        fit = KaplanMeierFitter().fit(members["time"], members["event"])
        curve = fit.survival_function_.join(fit.confidence_interval_)
        curve.columns = ["survival", "lower", "upper"]
        curve.loc[curve["survival"] == 0, ["lower", "upper"]] = 0
        medians = [qth_survival_time(0.5, curve[column]) for column in curve]
        summary.append([cluster, len(members), int(members["event"].sum()), *medians])
        at_risk += [(cluster, tick, (members["time"] >= tick).sum()) for tick in ticks]
        curve = _thinned(curve.assign(censored=fit.event_table["censored"]))
        curves.append(curve.reset_index(names="time").assign(cluster=cluster))
    tables = zip(COLUMNS.items(), (pd.concat(curves), at_risk, summary), strict=True)
    return {
        name: pd.DataFrame(rows, columns=columns).replace(np.inf, np.nan)
        for (name, columns), rows in tables
    }


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """At most STEPS of the curve's points; each counts those censored since the one before."""
    kept = np.unique(np.linspace(0, len(curve) - 1, STEPS).round().astype(int))
    censored = np.diff(curve["censored"].cumsum().to_numpy()[kept], prepend=0)
    return curve.iloc[kept].assign(censored=censored)


def _round_times(last: float) -> np.ndarray:
    from matplotlib.ticker import MaxNLocator

    ticks = np.asarray(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, last or 1))
    return ticks[ticks <= last]
