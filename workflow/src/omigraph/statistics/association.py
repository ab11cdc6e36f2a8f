"""The tests of one grouping against survival and a table of variables."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from omigraph.statistics.hypotheses import NotTestable, chi_square, kruskal, logrank
from omigraph.statistics.permutation import affordable_cap

ALPHA = 0.05

COLUMNS = [
    "variable", "test", "statistic", "df", "p_asymptotic", "p_permutation", "permutations",
    "p_adjusted", "reached", "significant", "samples", "missing", "events", "note",
]  # fmt: skip
_COUNTS = ["df", "permutations", "reached", "samples", "missing", "events"]


def is_numeric(variable: pd.Series) -> bool:
    """Typed variables hold floats where they are numeric; all others are categorical."""
    return bool(pd.api.types.is_float_dtype(variable))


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
    rows, cap = [], affordable_cap(len(clusters)) if cap is None else cap
    if survival is not None:
        rows.append(_row("survival", "logrank", clusters, survival[["time", "event"]], cap, seed))
    for name, variable in [] if clinical is None else clinical.items():
        test = "kruskal" if is_numeric(variable) else "chi2"
        rows.append(_row(str(name), test, clusters, variable.to_frame(), cap, seed))
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(_COUNTS, "Int64"))
    p, is_clinical = table["p_permutation"].astype(float), table["test"] != "logrank"
    table["p_adjusted"] = np.minimum(p * np.where(is_clinical, p[is_clinical].count(), 1), 1)
    table["significant"] = table["p_adjusted"] < ALPHA
    return table


def _row(
    name: str, test: str, clusters: pd.Series, values: pd.DataFrame, cap: int, seed: int
) -> dict[str, Any]:
    known = values.reindex(clusters.index).dropna()
    groups = clusters[known.index].to_numpy()
    row = {"variable": name, "test": test, "samples": len(known)}
    row["missing"] = len(clusters) - len(known)
    try:
        if test == "logrank":
            row["events"] = int(known["event"].sum())
            outcome = logrank(groups, known["time"], known["event"], cap, seed)
        elif 2 * len(known) < len(clusters):
            raise NotTestable(f"known for only {len(known):,} of {len(clusters):,} samples")
        elif test == "kruskal":
            outcome = kruskal(groups, known.iloc[:, 0], cap, seed)
        else:
            outcome = chi_square(groups, known.iloc[:, 0].to_numpy(str), cap, seed)
    except NotTestable as reason:
        return {**row, "note": f"not testable: {reason}"}
    return {**row, **asdict(outcome)}
