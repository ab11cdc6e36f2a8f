"""Which level of a variable gathers in which cluster, and how far clusters match known labels."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from omigraph.statistics.exact import false_discovery_rate, fisher
from omigraph.statistics.variables import is_numeric
from omigraph.subtype.agreement import adjusted_mutual_information, adjusted_rand, contingency

COLUMNS = [
    "variable", "role", "level", "cluster", "samples", "count", "share", "expected", "residual",
    "median", "q1", "q3", "p", "fdr",
]  # fmt: skip


def enrichment(clusters: pd.Series, variables: pd.DataFrame, role: str) -> pd.DataFrame:
    """Each cluster against the rest, per level (Fisher) or per numeric variable (Mann-Whitney).

    `residual` is a z-score, positive where the cluster has more or higher values. `fdr` is
    Benjamini and Hochberg's, over the whole table.
    """
    parts = []
    for name, variable in variables.items():
        known = variable.reindex(clusters.index).dropna()
        groups = clusters[known.index]
        if known.nunique() > 1 and groups.nunique() > 1:
            part = (_ranks if is_numeric(known) else _counts)(groups, known)
            parts.append(part.assign(variable=name, role=role))
    if not parts:
        return pd.DataFrame(columns=COLUMNS)
    table = pd.concat(parts, ignore_index=True).reindex(columns=COLUMNS)
    return table.assign(fdr=false_discovery_rate(table["p"])).astype({"count": "Int64"})


def _counts(groups: pd.Series, levels: pd.Series) -> pd.DataFrame:
    text = levels.to_numpy(str)
    counts, n = contingency(text, groups.to_numpy()), len(text)
    margins = np.broadcast_arrays(counts, counts.sum(axis=1)[:, None], counts.sum(axis=0))
    count, totals, sizes = (margin.ravel() for margin in margins)
    expected = totals * sizes / n
    cells = pd.MultiIndex.from_product([np.unique(text), np.unique(groups)])
    return cells.to_frame(index=False, name=["level", "cluster"]).assign(
        samples=sizes,
        count=count,
        share=count / sizes,
        expected=expected,
        residual=(count - expected) / np.sqrt(expected * (1 - totals / n) * (n - sizes) / (n - 1)),
        p=fisher(count, sizes, totals, n),
    )


def _ranks(groups: pd.Series, values: pd.Series) -> pd.DataFrame:
    ranks, by_cluster = values.rank(), values.groupby(groups)
    sizes = by_cluster.size()
    spread = np.sqrt(ranks.var() * (1 / sizes - 1 / len(ranks)))
    z = (ranks.groupby(groups).mean() - ranks.mean()) / spread
    quartiles = by_cluster.quantile([0.25, 0.5, 0.75]).unstack()
    table = quartiles.set_axis(["q1", "median", "q3"], axis=1)
    return table.assign(samples=sizes, residual=z, p=2 * ndtr(-z.abs())).reset_index(
        names="cluster"
    )


def agreement(clusters: pd.Series, known_labels: pd.DataFrame) -> pd.DataFrame:
    """AMI, ARI and purity against each column, over the samples that have a label there."""
    rows = []
    for name, column in known_labels.items():
        known = column.reindex(clusters.index).dropna()
        row = {"variable": name, "samples": len(known), "classes": known.nunique()}
        if known.nunique() > 1:
            pair = clusters[known.index].to_numpy(), known.to_numpy(str)
            row["ami"], row["ari"] = adjusted_mutual_information(*pair), adjusted_rand(*pair)
            row["purity"] = contingency(*pair).max(axis=1).sum() / len(known)
        rows.append(row)
    return pd.DataFrame(rows, columns=["variable", "samples", "classes", "ami", "ari", "purity"])
