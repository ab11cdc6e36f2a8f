"""The features that set each cluster apart from the rest.

The clusters were made from these same features, so the p-values and FDR only describe and rank.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special, stats

from omigraph.core.parallel import blocks, thread_map
from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.association import ALPHA

TOP = 50
PROFILED = 3
COLUMNS = ["view", "cluster", "rank", "feature", "effect", "mean", "p", "fdr", "significant"]
MEAN_COLUMNS = ["view", "feature", "marker_of", "cluster", "mean"]
_BLOCK_CELLS = 4_000_000


def markers(
    clusters: pd.Series, views: Sequence[Prepared], top: int = TOP
) -> dict[str, pd.DataFrame]:
    """`markers`: the `top` features by |Cohen's d| per view and cluster, with Student's test.

    The FDR is over all clusters and features of a view. `marker_means` has every cluster's mean
    for the first few. A view given as a similarity has no features, and so no markers.
    """
    found, profiles = [], []
    for view in views:
        groups = clusters.reindex(view.samples).dropna().astype(clusters.dtype)
        if view.kind == "similarity" or groups.nunique() < 2 or len(groups) < 3:
            continue
        names = np.unique(groups)
        means, effects, p = _against_rest(view, groups.reindex(view.samples).to_numpy(), names)
        fdr = stats.false_discovery_control(p, axis=None).reshape(p.shape)
        for row, cluster in enumerate(names):
            # Rounded, so that equal effects go by name on any machine.
            best = np.argsort(-np.abs(effects[row]).astype(np.float32), kind="stable")[:top]
            count = np.sum(fdr[row] < ALPHA)
            numbers = np.column_stack([effects[row], means[row], p[row], fdr[row]])
            found += [
                (view.name, cluster, rank, view.features[j], *numbers[j], count)
                for rank, j in enumerate(best, 1)
            ]
            profiles += [
                (view.name, view.features[j], cluster, other, mean)
                for j in best[:PROFILED]
                for other, mean in zip(names, means[:, j], strict=True)
            ]
    return {
        "markers": pd.DataFrame(found, columns=COLUMNS),
        "marker_means": pd.DataFrame(profiles, columns=MEAN_COLUMNS),
    }


def _against_rest(
    view: Prepared, groups: np.ndarray, names: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Means, effects and p-values, with a row per cluster. Samples of no cluster are ignored."""
    members = (names[:, None] == groups).astype(float)
    sizes, n = members.sum(axis=1, keepdims=True), members.sum()

    def moments(columns: slice) -> np.ndarray:
        block = view.values[:, columns].astype(float)
        return np.vstack([members @ block, members.sum(axis=0) @ block**2])

    spans = blocks(len(view.features), _BLOCK_CELLS // len(groups))
    stacked = np.hstack(thread_map(moments, spans))
    sums, squares = stacked[:-1], stacked[-1]
    means, others = sums / sizes, (sums.sum(axis=0) - sums) / (n - sizes)
    within = squares - sizes * means**2 - (n - sizes) * others**2
    effects = (means - others) / np.sqrt(np.maximum(within / (n - 2), 1e-6))
    t = effects * np.sqrt(sizes * (n - sizes) / n)
    return means, effects, 2 * special.stdtr(n - 2, -np.abs(t))
