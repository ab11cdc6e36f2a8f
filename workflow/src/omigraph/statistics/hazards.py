"""Cox models of the clusters, alone and beside covariates.

A level whose members have no event while others are at risk, or whose events all come before the
others', has an infinite estimate. Such levels are found exactly and become strata, which is the
limit that the likelihood tends to. They are reported as not estimable, and the others' ratios and
the likelihood-ratio test stay valid.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtrc, ndtr

from omigraph.statistics.association import ALPHA, SIDE_PERMUTATIONS
from omigraph.statistics.cox import PartialLikelihood, fit_cox, proportional_hazards
from omigraph.statistics.curves import Z_95
from omigraph.statistics.hypotheses import NotTestable, chi_square
from omigraph.statistics.variables import assigned, by_sample, followed, is_numeric

FEW_EVENTS = 5
MOST_LEVELS = 50
COLUMNS = [
    "model", "variable", "level", "reference", "samples", "events", "hazard_ratio", "lower",
    "upper", "p", "p_variable", "p_proportional", "p_proportional_variable", "note",
]  # fmt: skip
MODEL_COLUMNS = [
    "model", "covariates", "samples", "events", "left_out", "p", "p_loss", "loss_follows_clusters",
    "note",
]  # fmt: skip


@dataclass(frozen=True)
class _Coded:
    """A variable in the model: its table rows, their design columns by row, and its strata."""

    rows: list[dict[str, Any]]
    design: dict[int, np.ndarray]
    strata: np.ndarray
    df: int
    scale: float = 1.0


def cox_models(
    clusters: pd.Series,
    survival: pd.DataFrame | None,
    covariates: pd.DataFrame | None = None,
    seed: int = 0,
) -> dict[str, pd.DataFrame]:
    """The unadjusted Cox model of the clusters, and that with `covariates`. All are by sample.

    `hazard_ratios` has a row per level of each variable. The reference is the largest level with an
    event, and a numeric covariate's ratio is per unit. `cox_models` has a row per model: the
    samples and events that it rests on, and whether those that it lost gather in some clusters.
    """
    clusters = assigned(clusters, survival, covariates)
    cohort = followed(clusters, survival)
    models = {} if survival is None else {"unadjusted": pd.DataFrame(index=cohort.index)}
    if models and covariates is not None and len(covariates.columns):
        models["adjusted"] = by_sample(covariates, cohort.index).dropna()
    rows, summaries = [], []
    for name, known in models.items():
        own = cohort.loc[known.index]
        terms = _model(own, known)
        rows += [{"model": name, **row} for row in terms]
        summary: dict[str, Any] = {"model": name, "covariates": ", ".join(map(str, known)) or None}
        summary |= {"samples": len(own), "events": int(own["event"].sum())}
        summary["p"] = terms[0].get("p_variable", np.nan)
        summary["note"] = terms[0].get("note") if np.isnan(summary["p"]) else None
        summaries.append(summary | _loss(clusters, clusters.index.isin(own.index), seed))
    counts = {"samples": "Int64", "events": "Int64"}
    return {
        "hazard_ratios": pd.DataFrame(rows, columns=COLUMNS).astype(counts),
        "cox_models": pd.DataFrame(summaries, columns=MODEL_COLUMNS),
    }


def _loss(clusters: pd.Series, kept: np.ndarray, seed: int) -> dict[str, Any]:
    """Whether being left out depends on the cluster. The loss of a whole cluster always counts."""
    found: dict[str, Any] = {"left_out": int(np.sum(~kept)), "loss_follows_clusters": False}
    try:
        p = chi_square(clusters.to_numpy(), kept, SIDE_PERMUTATIONS, seed).p_permutation
    except NotTestable:
        return found
    lost = pd.Series(~kept, clusters.index).groupby(clusters, observed=True).agg(["sum", "size"])
    worst = (lost["sum"] / lost["size"]).idxmax()
    (count, size), (rest, others) = lost.loc[worst], lost.drop(worst).sum()
    if p < ALPHA or count == size:
        found["loss_follows_clusters"] = True
        found["note"] = (
            f"Missing values leave {count:,} of the {size:,} samples of cluster {worst} out of "
            f"this model, against {rest:,} of the other {others:,}."
        )
    return {**found, "p_loss": p}


def _model(cohort: pd.DataFrame, covariates: pd.DataFrame) -> list[dict[str, Any]]:
    why = "" if cohort["event"].any() else "no events"
    why = why if len(cohort) else "no sample has all of the model's values"
    for column, variable in covariates.items():
        if not is_numeric(variable) and variable.nunique() > MOST_LEVELS:
            why = f"{column} has more than {MOST_LEVELS} levels"
    if why:
        return [{"variable": "cluster", "note": f"not estimable: {why}"}]
    coded = [_levels(cohort["cluster"], cohort)]
    for _, variable in covariates.items():
        coded.append((_numeric if is_numeric(variable) else _levels)(variable, cohort))
    rows = [row for variable in coded for row in variable.rows]
    try:
        _estimate(cohort, coded)
    except NotTestable as reason:
        blank = dict.fromkeys(COLUMNS[COLUMNS.index("hazard_ratio") :], np.nan)
        return [{**row, **blank, "note": f"not estimable: {reason}"} for row in rows]
    return rows


def _estimate(cohort: pd.DataFrame, coded: list[_Coded]) -> None:
    """Fill in the variables' rows."""
    likelihood = _likelihood(cohort, coded)
    fit = fit_cox(likelihood)
    ends = np.cumsum([len(variable.design) for variable in coded])
    blocks = np.split(np.arange(ends[-1]), ends[:-1])
    trends = proportional_hazards(likelihood, fit, [*np.arange(ends[-1])[:, None], *blocks])
    for variable, terms, trend in zip(coded, blocks, trends[ends[-1] :], strict=True):
        if variable.df:
            others = [other for other in coded if other is not variable]
            gain = fit.log_likelihood - fit_cox(_likelihood(cohort, others)).log_likelihood
            for row in variable.rows:
                row["p_variable"] = chdtrc(variable.df, 2 * max(gain, 0))
                row["p_proportional_variable"] = trend
        for place, term in zip(variable.design, terms, strict=True):
            if "note" not in (row := variable.rows[place]):
                estimate, error = fit.coefficients[term], fit.errors[term]
                ratios = np.exp((estimate + error * np.array([0, -Z_95, Z_95])) / variable.scale)
                row["hazard_ratio"], row["lower"], row["upper"] = ratios
                row["p"], row["p_proportional"] = 2 * ndtr(-abs(estimate) / error), trends[term]
                if row["events"] < FEW_EVENTS:
                    row["note"] = f"rests on fewer than {FEW_EVENTS} events"


def _likelihood(cohort: pd.DataFrame, coded: list[_Coded]) -> PartialLikelihood:
    columns = [column for variable in coded for column in variable.design.values()]
    if len(columns) > (events := cohort["event"].sum()):
        raise NotTestable(f"{len(columns)} terms are too many for {events:.0f} events")
    strata = np.column_stack([np.zeros(len(cohort), int), *(variable.strata for variable in coded)])
    return PartialLikelihood(
        np.reshape(columns, (len(columns), len(cohort))).T,
        cohort["time"].to_numpy(),
        cohort["event"].to_numpy(),
        np.unique(strata, axis=0, return_inverse=True)[1],
    )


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
