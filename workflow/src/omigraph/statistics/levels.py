"""Every level of a hierarchy of clusters against survival and clinical variables.

Each permutation serves all levels, so the least p-value over the levels has a known null
distribution, however alike they are: Westfall and Young's single-step minP.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from omigraph.core.errors import InputError
from omigraph.core.parallel import blocks, thread_map
from omigraph.core.randomness import generator
from omigraph.statistics import hypotheses
from omigraph.statistics.association import ALPHA, require_half, tested_variables
from omigraph.statistics.hypotheses import NotTestable, Statistic, threshold
from omigraph.statistics.permutation import affordable_cap, random_states

COLUMNS = [
    "k", "variable", "test", "samples", "statistic", "df", "p_asymptotic", "p_permutation",
    "permutations", "reached", "p_adjusted", "p_any_level", "significant", "note",
]  # fmt: skip
_ONE_CLUSTER = "only one cluster has data"
_STATISTICS: dict[str, Callable[..., Statistic]] = {
    "logrank": hypotheses.logrank_statistic,
    "chi2": hypotheses.pearson_statistic,
    "kruskal": hypotheses.kruskal_statistic,
}


def level_tests(
    levels: pd.DataFrame,
    survival: pd.DataFrame | None = None,
    clinical: pd.DataFrame | None = None,
    permutations: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row per variable and level. `levels` is by sample, with a column of nested clusters each.

    `p_adjusted` allows for looking at all levels, and `p_any_level`, its least value, is the one
    p-value of the whole hierarchy. `significant` also allows for the number of clinical variables.
    Unset, `permutations` is 9,999, or 1,999 past 10,000 samples.
    """
    levels = levels.dropna()
    levels = levels[levels.nunique().sort_values(kind="stable").index]
    if any(levels.groupby(fine)[coarse].nunique().max() > 1 for coarse, fine in pairwise(levels)):
        raise InputError("The levels are not nested. Test each with `cluster_tests` instead.")
    permutations = permutations or min(affordable_cap(len(levels)) // 10, 10_000) - 1
    parts = []
    for name, test, columns in tested_variables(levels, survival, clinical):
        known = levels.loc[columns[0].index]
        part = pd.DataFrame({"k": levels.nunique(), "variable": name, "test": test})
        try:
            require_half(test, len(known), len(levels))
            part = part.join(_levels(_STATISTICS[test](*columns), known, permutations, seed))
            part["note"] = part["df"].isna().map({True: f"not testable: {_ONE_CLUSTER}"})
        except NotTestable as reason:
            part["note"] = f"not testable: {reason}"
        parts += part.assign(samples=len(known)).to_dict("records")
    table = pd.DataFrame(parts, columns=COLUMNS)
    is_clinical = table["test"] != "logrank"
    count = table.loc[is_clinical & table["p_adjusted"].notna(), "variable"].nunique()
    table["significant"] = table["p_adjusted"] * np.where(is_clinical, count, 1) < ALPHA
    return table.astype(dict.fromkeys(["df", "permutations", "reached"], "Int64"))


def _levels(test: Statistic, levels: pd.DataFrame, permutations: int, seed: int) -> pd.DataFrame:
    """In the tree's order, a level's clusters are runs of the finest, and its tally a subset."""
    codes = np.column_stack([pd.factorize(own, sort=True)[0] for _, own in levels.items()])
    leaves, labels, sizes = np.unique(
        codes[test.order], axis=0, return_inverse=True, return_counts=True
    )
    rows: dict[Any, dict[str, float]] = {}
    cuts = []
    for name, path in zip(levels, leaves.T, strict=True):
        merged = np.r_[0, np.cumsum(np.diff(path) != 0)]
        if merged[-1] and (df := test.df(merged[labels])) > 0:
            own = np.bincount(merged, sizes)
            cuts.append((np.flatnonzero(np.diff(path)), own))
            rows[name] = {"statistic": test.observed(merged[labels], own), "df": df}
    if not rows:
        raise NotTestable(_ONE_CLUSTER)

    def draw(span: slice) -> np.ndarray:
        states = random_states(generator(seed, "levels", span.start), span.stop - span.start)
        sums, pairs = test.tally.permuted(sizes, states)
        return np.array(
            [
                test.value(sums[:, at], pairs[np.ix_(at, at)] if len(pairs) else pairs, own)
                for at, own in cuts
            ]
        )

    table = pd.DataFrame.from_dict(rows, "index")
    batch = min(hypotheses.CELLS_PER_BATCH // ((test.tally.slot.max() + 1) * len(sizes)), 2048)
    drawn = np.hstack([table[["statistic"]], *thread_map(draw, blocks(permutations, batch))])
    # For each level and permutation, how many reach it; the real labels are permutation 0.
    reaching = np.array([len(row) - np.sort(row).searchsorted(threshold(row)) for row in drawn])
    adjusted = np.mean(reaching.min(axis=0) <= reaching[:, :1], axis=1)
    return table.assign(
        p_asymptotic=chdtrc(table["df"], table["statistic"]),
        p_permutation=reaching[:, 0] / (permutations + 1),
        permutations=permutations,
        reached=reaching[:, 0] - 1,
        p_adjusted=adjusted,
        p_any_level=adjusted.min(),
    )
