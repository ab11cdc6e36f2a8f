"""Flags clusters that mainly follow sex, batch, a removed covariate or the views at hand."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.association import SIDE_PERMUTATIONS, cluster_tests
from omigraph.statistics.variables import is_numeric

STRONG = 0.6  # Two equal clusters reach this when each is four fifths of one sex.
SURE = 0.01
VIEWS = "views present"
COLUMNS = ["variable", "kind", "strength", "p", "flagged", "note"]


def confounding(
    clusters: pd.Series,
    variables: pd.DataFrame,
    kinds: dict[str, str],
    views: Sequence[Prepared],
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each of `kinds`, and for the set of views where samples differ in it.

    A flag needs both a strong association and a permutation p below SURE.
    """
    views = [view for view in views if view.weight != 0] or views
    present = np.column_stack([np.isin(clusters.index.to_numpy(str), v.samples) for v in views])
    pattern = np.unique(present, axis=0, return_inverse=True)[1]
    candidates = [(variables[name], kind) for name, kind in kinds.items()]
    candidates.append((pd.Series(pattern, clusters.index, name=VIEWS), "views"))
    rows = []
    for variable, kind in candidates:
        known = variable.reindex(clusters.index).dropna()
        if kind == "batch" and is_numeric(known):  # Batch numbers have no order.
            known = known.astype(str)
        groups = clusters[known.index]
        if known.nunique() < 2 or groups.nunique() < 2:
            continue
        test = cluster_tests(groups, None, known.to_frame(), SIDE_PERMUTATIONS, seed)
        p = test["p_permutation"].iloc[0]
        strength, which = _strength(groups, known)
        flagged = bool(strength >= STRONG and p < SURE)
        note = _warning(which, str(variable.name), kind) if flagged else None
        rows.append((variable.name, kind, strength, p, flagged, note))
    return pd.DataFrame(rows, columns=COLUMNS)


def _strength(groups: pd.Series, variable: pd.Series) -> tuple[float, str]:
    """The larger of two correlation ratios, and the clusters that it speaks of.

    One says how well the clusters give the variable. The other, how well the variable gives the
    cluster that it gives best: one batch that forms one cluster counts, whatever the others do.
    """
    if is_numeric(variable):
        return _correlation_ratio(variable.to_frame(), groups), "The clusters mainly follow"
    members = pd.get_dummies(groups, dtype=float)
    single = {name: _correlation_ratio(members[[name]], variable) for name in members}
    worst = max(single, key=single.__getitem__)
    common = variable.where(variable.isin(variable.value_counts().index[:100]))
    overall = _correlation_ratio(pd.get_dummies(common, dtype=float), groups)
    if overall >= min(STRONG, single[worst]):
        return max(overall, single[worst]), "The clusters mainly follow"
    return single[worst], f"Cluster {worst} mainly follows"


def _correlation_ratio(values: pd.DataFrame, groups: pd.Series) -> float:
    """The root of the share of variance that the groups explain, less what chance would."""
    spare = len(values) - groups.nunique()
    if not spare:
        return 0.0
    within = ((values - values.groupby(groups, observed=True).transform("mean")) ** 2).sum().sum()
    return float(np.sqrt(max(1 - within / spare / values.var().sum(), 0)))


def _warning(which: str, name: str, kind: str) -> str:
    if kind == "views":
        return f"{which} which views a sample has. Repeat with the samples that have every view."
    if kind == "regressed":
        return f"{which} {name}, although its linear effect was removed."
    return f"{which} {name}. If that is not the biology you are after, add it to regress_out."
