"""The features that set each group apart from the rest."""

import numpy as np
import pandas as pd

from omigraph.statistics.association import ALPHA
from omigraph.statistics.meaning.contrast import Contrast
from omigraph.statistics.meaning.measured import Measured

PROFILED = 3
DRAWN, DRAWN_PER_VIEW = 60, 12  # The heat map's rows, over all views and at least.
COLUMNS = {
    "markers": [
        "view", "cluster", "rank", "feature", "effect", "mean", "p", "fdr", "significant",
        "direction", "mean_in", "mean_rest", "difference", "unit", "test", "descriptive", "symbol",
        "region",
    ],
    "marker_means": ["view", "feature", "marker_of", "cluster", "mean"],
}  # fmt: skip


def marker_tables(view: Measured, contrast: Contrast, most: int) -> dict[str, pd.DataFrame]:
    """`markers` ranks up to `most` features per group. `marker_means` profiles the first few.

    The FDR is over all groups and features of the view, listed or not.
    """
    fdr, best = contrast.fdr, _ranking(contrast, most)
    numbers = ["effect", "mean", "p", "mean_in", "mean_rest", "difference"]
    markers = view.table(
        contrast.groups,
        rank=np.arange(1, best.shape[1] + 1),
        feature=view.features[best],
        fdr=np.take_along_axis(fdr, best, 1),
        direction=np.where(np.take_along_axis(contrast.z, best, 1) > 0, "up", "down"),
        significant=np.sum(fdr < ALPHA, axis=1, keepdims=True),
        **{name: np.take_along_axis(getattr(contrast, name), best, 1) for name in numbers},
        **{key: view.annotation(key)[best] for key in ("symbol", "region")},
    )
    first = best[:, :PROFILED]
    means = view.table(
        contrast.groups,
        feature=view.features[first.ravel()],
        marker_of=np.repeat(contrast.groups, first.shape[1]),
        mean=contrast.mean[:, first.ravel()],
    )
    markers = markers.dropna(subset="p").assign(unit=view.unit, test=view.test)
    return {"markers": markers, "marker_means": means.dropna(subset="mean")}


def marker_values(view: Measured, contrast: Contrast, views: int) -> pd.DataFrame:
    """For the heat map of so many `views`: the best markers that are highest in each group.

    They must pass the FDR, since the best of many features of noise would draw a pattern too.
    """
    count = max(max(DRAWN // views, DRAWN_PER_VIEW) // len(contrast.groups), 1)
    z = np.nan_to_num(contrast.z).astype(np.float32)
    highest, found = z.argmax(axis=0), (z > 0) & (contrast.fdr < ALPHA)
    own = [np.flatnonzero((highest == row) & found[row]) for row in range(len(z))]
    best = [at[np.argsort(-z[row, at], stable=True)[:count]] for row, at in enumerate(own)]
    if not len(columns := np.concatenate(best)):
        return pd.DataFrame()
    known = (view.annotation(key, "")[columns] for key in ("symbol", "region"))
    names = np.array(list(map(feature_label, view.features[columns], *known)))
    return view.by_sample(view.normal_scores(columns).round(2), names)


def feature_label(feature: str, symbol: str, region: str) -> str:
    """A feature's name, after its gene or brain region unless it says so itself."""
    known = region or symbol
    return feature if known in feature else f"{known} {feature}"


def _ranking(contrast: Contrast, most: int) -> np.ndarray:
    """Each group's best columns: by p, then by effect. Rounded, so that ties go by name."""
    with np.errstate(divide="ignore"):
        keys = [-np.abs(contrast.effect), np.log(contrast.p)]
    return np.lexsort(np.array(keys, np.float32))[:, :most]
