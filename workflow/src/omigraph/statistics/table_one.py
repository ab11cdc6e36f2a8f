"""A paper's Table 1: the characteristics of each group, as text."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.statistics.hazards import MOST_LEVELS
from omigraph.statistics.names import group_name
from omigraph.statistics.variables import assigned, by_sample, is_numeric

_TESTS = {"chi2": "chi-square, by permutation", "kruskal": "Kruskal-Wallis, by permutation"}


def table_one(
    groups: pd.Series,
    variables: pd.DataFrame,
    tests: pd.DataFrame | None = None,
    names: Mapping[Any, str] | None = None,
) -> pd.DataFrame:
    """n (%) of each level and the median (quartiles) of each number, in all and in each group.

    Percentages are of the samples that have the value. A variable's first row takes its unadjusted
    p from `tests`, as `cluster_tests` gives them; where `reached` is 0, that is an upper bound.
    """
    groups = assigned(groups, variables)
    members = [groups.index, *(own.index for _, own in groups.groupby(groups, observed=True))]
    titles = [group_name(group, names) for group in sorted(set(groups))]
    rows = [["Samples", None, *(f"{len(own):,}" for own in members)]]
    for name, variable in by_sample(variables, groups.index).items():
        parts = [variable[own].dropna() for own in members]
        if is_numeric(variable):
            rows.append([name, "median (quartiles)", *map(_median, parts)])
        else:
            counts = [part.astype(str).value_counts() for part in parts]
            for level in sorted(counts[0].sort_index().nlargest(MOST_LEVELS).index):
                rows.append(
                    [name, level, *(_share(own.get(level, 0), own.sum()) for own in counts)]
                )
        if variable.isna().any():
            rows.append([name, "missing", *(f"{variable[own].isna().sum():,}" for own in members)])
    fixed = ["variable", "level", "All", "test", "p", "reached"]
    titles = [f"{title} (group)" if title in fixed else title for title in titles]
    table = pd.DataFrame(rows, columns=[*fixed[:3], *titles]).reindex(
        columns=[*fixed[:3], *titles, *fixed[3:]]
    )
    if tests is not None:
        own = tests[tests["test"].isin(_TESTS)].dropna(subset="p_permutation").set_index("variable")
        first = table["variable"].iloc[1:].drop_duplicates()
        table["test"] = first.map(own["test"].map(_TESTS))
        table["p"], table["reached"] = first.map(own["p_permutation"]), first.map(own["reached"])
    return table


def percent(share: float) -> str:
    """To the nearest percent, but 0% and 100% only if they are exact."""
    text = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < share < 1 else text


def _share(count: int, total: int) -> str | None:
    return f"{count:,} ({percent(count / total)})" if total else None


def _median(values: pd.Series) -> str | None:
    if values.empty:
        return None
    low, median, high = (
        f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        for value in values.quantile([0.25, 0.5, 0.75])
    )
    return f"{median} ({low} to {high})"
