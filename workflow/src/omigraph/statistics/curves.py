"""Kaplan-Meier curves per cluster, as R's `survfit` with `conf.type = "log-log"`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri

from omigraph.statistics.variables import followed

STEPS = 500
THIN = 10  # With fewer patients at risk, one event moves the curve by over a tenth of its height.
Z_95 = float(ndtri(0.975))
COLUMNS = {
    "survival_curves": ["cluster", "time", "survival", "lower", "upper", "censored"],
    "at_risk": ["cluster", "time", "at_risk"],
    "survival_summary": [
        "cluster", "samples", "events", "median", "lower", "upper", "at_risk", "thin",
    ],
    "survival_at": [
        "cluster", "time", "label", "at_risk", "survival", "lower", "upper", "thin", "lead",
    ],
}  # fmt: skip
_ESTIMATES = ["survival", "lower", "upper"]
_PER_YEAR = {"day": 365.25, "week": 365.25 / 7, "month": 12, "year": 1}
_YEARS = (1, 2, 3, 5, 10)
_TOLERANCE = np.finfo(float).eps ** 0.5


def kaplan_meier(
    clusters: pd.Series,
    survival: pd.DataFrame | None,
    times: Sequence[float] = (),
    unit: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Curves, numbers at risk, medians and survival at fixed times, with 95% intervals.

    `clusters` and `survival` (columns `time` and `event`) are indexed by sample. The fixed `times`
    default to 1, 2, 3, 5 and 10 years if `unit` is days, weeks, months or years, and else to round
    numbers. An estimate is `thin` if fewer than ten patients were at risk. `lead` marks the time to
    quote, which is chosen by the numbers at risk alone.
    """
    cohort = followed(clusters, survival)
    if cohort.empty:
        return {name: pd.DataFrame(columns=columns) for name, columns in COLUMNS.items()}
    ticks = _round_times(cohort["time"].max())
    fixed = _fixed_times(cohort["time"], times, unit)
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    for cluster, members in cohort.groupby("cluster", observed=True):
        curve = _curve(members)
        tables = {
            "survival_curves": _thinned(curve),
            "at_risk": _at(curve, ticks),
            "survival_summary": _summary(curve),
            "survival_at": _at(curve, np.array(list(fixed))).assign(label=list(fixed.values())),
        }
        for name, table in tables.items():
            parts[name].append(table.assign(cluster=cluster))
    joined = {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
    joined["survival_at"]["lead"] = _leading(joined["survival_at"])
    return {name: joined[name][columns] for name, columns in COLUMNS.items()}


def level_curves(levels: pd.DataFrame, survival: pd.DataFrame | None) -> pd.DataFrame:
    """The curves of each level of a tree, which has a column of clusters for each."""
    columns, parts, known = ["k", *COLUMNS["survival_curves"]], [], {}
    for _, clusters in levels.items():
        for cluster, members in followed(clusters, survival).groupby("cluster"):
            if (key := tuple(members.index)) not in known:  # Most clusters recur on many levels.
                known[key] = _thinned(_curve(members))
            parts.append(known[key].assign(k=clusters.nunique(), cluster=cluster))
    return pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)


def risk_sets(
    time: np.ndarray, event: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The distinct times, and at each the numbers at risk, of events, and censored."""
    times, run, leaving = np.unique(time, return_inverse=True, return_counts=True)
    events = np.bincount(run, event).astype(int)
    return times, np.cumsum(leaving[::-1])[::-1], events, leaving - events


def _curve(members: pd.DataFrame) -> pd.DataFrame:
    """Greenwood's variance. Where the curve is 1 or 0, the interval is undefined."""
    time, at_risk, events, censored = risk_sets(*members[["time", "event"]].to_numpy(float).T)
    survival = np.cumprod(1 - events / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):
        error = np.sqrt(np.cumsum(events / at_risk / (at_risk - events))) / -np.log(survival)
    lower, upper = (
        np.where(np.isnan(error), np.nan, survival ** np.exp(z * error)) for z in (Z_95, -Z_95)
    )
    counts = {"time": time, "at_risk": at_risk, "events": events, "censored": censored}
    return pd.DataFrame(counts).assign(survival=survival, lower=lower, upper=upper)


def _at(curve: pd.DataFrame, times: np.ndarray) -> pd.DataFrame:
    """The curve at given times. Past the last follow-up it is unknown, unless it has reached 0."""
    at_risk = np.r_[curve["at_risk"], 0][curve["time"].searchsorted(times)]
    steps = np.vstack([[1, np.nan, np.nan], curve[_ESTIMATES]])
    table = pd.DataFrame(steps[curve["time"].searchsorted(times, "right")], columns=_ESTIMATES)
    table.loc[(at_risk == 0) & (table["survival"] > 0)] = np.nan
    return table.assign(time=times, at_risk=at_risk, thin=at_risk < THIN)


def _summary(curve: pd.DataFrame) -> pd.DataFrame:
    median, lower, upper = (_median(curve["time"], curve[column]) for column in _ESTIMATES)
    crossing = curve.loc[curve["survival"] < 0.5 + _TOLERANCE, "at_risk"]
    row = {"samples": curve.at[0, "at_risk"], "events": curve["events"].sum(), "median": median}
    row |= {"lower": lower, "upper": upper, "at_risk": crossing.max()}
    return pd.DataFrame([{**row, "thin": crossing.max() < THIN}]).astype({"at_risk": "Int64"})


def _median(time: pd.Series, survival: pd.Series) -> float:
    """The first time at or below one half; for a step at exactly one half, its middle."""
    below = survival[survival < 0.5 + _TOLERANCE]
    if below.empty:
        return np.nan
    first, lower = below.index[0], below.index[below < below.iloc[0]]
    halfway = below.iloc[0] > 0.5 - _TOLERANCE and len(lower)
    return float((time[first] + time[lower[0]]) / 2 if halfway else time[first])


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """At most STEPS points from time 0; each counts those censored since the one before."""
    if curve.at[0, "time"] > 0:
        curve = pd.concat([pd.DataFrame([{"time": 0.0, "survival": 1.0, "censored": 0}]), curve])
    kept = np.unique(np.linspace(0, len(curve) - 1, STEPS).round().astype(int))
    censored = np.diff(curve["censored"].cumsum().to_numpy()[kept], prepend=0)
    curve = curve.iloc[kept].reset_index(drop=True).assign(censored=censored)
    return curve.fillna({"lower": curve["survival"], "upper": curve["survival"]})


def _fixed_times(time: pd.Series, times: Sequence[float], unit: str | None) -> dict[float, str]:
    """Each time with its label."""
    year = _PER_YEAR.get((unit or "").strip().lower().removesuffix("s"))
    if not len(times) and year and time.median() >= year / 2 and time.max() >= year:
        years = [count for count in _YEARS if count * year <= time.max()]
        return {count * year: f"{count} year{'s' * (count > 1)}" for count in years}
    chosen = sorted(times) or _round_times(time.quantile(0.9))[1:]
    return {float(at): f"{at:,.10g} {unit}" if unit else f"time {at:,.10g}" for at in chosen}


def _leading(fixed: pd.DataFrame) -> pd.Series:
    """The last time at which the fewest clusters are thin; failing any, the first time."""
    solid = (~fixed["thin"]).groupby(fixed["time"]).sum()
    return fixed["time"] == (solid[::-1].idxmax() if solid.any() else solid.index.min())


def _round_times(last: float) -> np.ndarray:
    """Up to eight multiples of 1, 2 or 5 times a power of ten, from 0 to `last`."""
    steps = 10 ** np.floor(np.log10((last or 1) / 7)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax(7 * steps >= (last or 1))]
    return (np.arange(int(last / step + 1e-9) + 1) * step).round(12)
