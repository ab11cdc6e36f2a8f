"""The tests of one grouping against survival and a table of variables."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from omigraph.statistics.hypotheses import NotTestable, Outcome, chi_square, kruskal, logrank
from omigraph.statistics.permutation import affordable_cap
from omigraph.statistics.variables import assigned, by_sample, followed, is_numeric, known_outcomes

ALPHA = 0.05
SIDE_PERMUTATIONS = 10_000  # For tests that only accompany the main ones.

COLUMNS = [
    "variable", "test", "statistic", "df", "p_asymptotic", "p_permutation", "permutations",
    "p_adjusted", "reached", "significant", "samples", "missing", "events", "note",
]  # fmt: skip
_COUNTS = ["df", "permutations", "reached", "samples", "missing", "events"]
PAIR_COLUMNS = [
    "cluster", "other", "samples", "events", "statistic", "p_asymptotic", "p_permutation",
    "reached", "p_adjusted", "significant", "note",
]  # fmt: skip
_TESTS: dict[str, Callable[..., Outcome]] = {
    "logrank": logrank,
    "chi2": chi_square,
    "kruskal": kruskal,
}


def cluster_tests(
    clusters: pd.Series,
    survival: pd.DataFrame | None = None,
    clinical: pd.DataFrame | None = None,
    cap: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """One row for survival (columns `time` and `event`) and one per clinical variable.

    All are indexed by sample. Samples without a value are left out of that test and counted.
    `p_adjusted` is the permutation p, times the number of tested variables for clinical ones. A
    variable that cannot be tested has empty results, and the reason in `note`. `cap` is the most
    permutations to draw; None sets it by the number of samples.
    """
    clusters = assigned(clusters, survival, clinical)
    cap = affordable_cap(len(clusters)) if cap is None else cap
    rows = [
        _row(*each, clusters, cap, seed) for each in tested_variables(clusters, survival, clinical)
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(_COUNTS, "Int64"))
    p, is_clinical = table["p_permutation"].astype(float), table["test"] != "logrank"
    table["p_adjusted"] = np.minimum(p * np.where(is_clinical, p[is_clinical].count(), 1), 1)
    table["significant"] = table["p_adjusted"] < ALPHA
    return table


def pairwise_logrank(
    clusters: pd.Series, survival: pd.DataFrame | None, seed: int = 0
) -> pd.DataFrame:
    """The log-rank test of each pair of clusters. `p_adjusted` is Holm's, on the permutation p."""
    clusters = followed(clusters, survival)["cluster"]
    rows = []
    for pair in combinations(sorted(clusters.unique()), 2):
        both = clusters[clusters.isin(pair)]
        row = _row(*tested_variables(both, survival, None)[0], both, SIDE_PERMUTATIONS, seed)
        rows.append({"cluster": pair[0], "other": pair[1], **row})
    table = pd.DataFrame(rows, columns=PAIR_COLUMNS).astype({"reached": "Int64"})
    p = table["p_permutation"].astype(float).dropna().sort_values()
    table["p_adjusted"] = (p * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
    return table.assign(significant=table["p_adjusted"] < ALPHA)


def tested_variables(
    clusters: pd.Series | pd.DataFrame, survival: pd.DataFrame | None, clinical: pd.DataFrame | None
) -> list[tuple[str, str, list[pd.Series]]]:
    """Each variable's name, its test, and its columns for the clustered samples that have it."""
    found = []
    if survival is not None:
        known = known_outcomes(survival, clusters.index)
        found.append(("survival", "logrank", [known["time"], known["event"]]))
    for name, variable in [] if clinical is None else by_sample(clinical, clusters.index).items():
        numeric = is_numeric(variable)
        column = variable.dropna().astype(float if numeric else str)
        found.append((str(name), "kruskal" if numeric else "chi2", [column]))
    return found


def require_half(test: str, known: int, total: int) -> None:
    """A clinical variable that most samples lack says little of the cohort."""
    if test != "logrank" and 2 * known < total:
        raise NotTestable(f"known for only {known:,} of {total:,} samples")


def _row(
    name: str, test: str, columns: list[pd.Series], clusters: pd.Series, cap: int, seed: int
) -> dict[str, Any]:
    groups = clusters[columns[0].index].to_numpy()
    row = {"variable": name, "test": test, "samples": len(groups)}
    row["missing"] = len(clusters) - len(groups)
    if test == "logrank":
        row["events"] = int(columns[1].sum())
    try:
        require_half(test, len(groups), len(clusters))
        return {**row, **asdict(_TESTS[test](groups, *columns, cap, seed))}
    except NotTestable as reason:
        return {**row, "note": f"not testable: {reason}"}
