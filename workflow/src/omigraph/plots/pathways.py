"""The gene sets that differ most between groups."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from omigraph.plots.by_sample import group_column
from omigraph.plots.style import INK, PAGE_INCHES, short, styled
from omigraph.statistics.association import ALPHA
from omigraph.statistics.names import group_name

MOST_SETS = 30


@styled()
def pathway_map(pathways: pd.DataFrame, names: Mapping[Any, str] | None = None) -> Figure:
    """Each group's strongest sets in turn, sorted by the group in which they are highest."""
    group, sets = group_column(pathways), pathways["gene_set"].map(lambda name: short(name, 52))
    if pathways["view"].nunique() > 1:
        sets += " (" + pathways["view"].map(lambda name: short(name, 14)) + ")"
    table = pathways.assign(label=sets).sort_values(
        "score", key=abs, ascending=False, kind="stable"
    )
    table = table.set_index(["view", "gene_set", "label"])
    shown = table.groupby(group).cumcount().sort_values(kind="stable").index.unique()[:MOST_SETS]
    scores, q = (table.pivot(columns=group, values=name).loc[shown] for name in ("score", "q"))
    order = np.lexsort((-scores.max(axis=1), scores.fillna(-np.inf).to_numpy().argmax(axis=1)))
    scores, q = scores.iloc[order], q.iloc[order]
    labels = scores.index.get_level_values("label")
    width = 1.5 + 0.07 * labels.str.len().max() + 0.34 * len(scores.columns)
    figure = Figure((min(max(width, 3.5), PAGE_INCHES), 1.5 + 0.16 * len(scores)))
    axes, limit = figure.subplots(), max(scores.abs().max(axis=None), 0.8)
    image = axes.imshow(scores, "RdBu_r", aspect="auto", interpolation="none", clim=(-limit, limit))
    rows, columns = np.nonzero(q < ALPHA)
    dark = np.abs(scores.to_numpy()[rows, columns]) > 0.6 * limit
    axes.scatter(columns, rows, 7, np.where(dark, "white", INK), linewidths=0)
    titles = [short(group_name(own, names), 20) for own in scores.columns]
    axes.set_xticks(
        range(len(titles)), titles, size=7, rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks(range(len(labels)), labels, size=6.5)
    axes.set_frame_on(False)
    axes.tick_params(length=0)
    mark = "FDR < 5%" + " (descriptive)" * bool(pathways["descriptive"].any())
    axes.set_title(f"• {mark}", loc="right", size=7)
    scale = figure.colorbar(image, shrink=min(10 / len(scores), 1), aspect=14)
    scale.set_label("Cohen's d against the rest", size=7)
    scale.ax.tick_params(labelsize=6.5)
    scale.outline.set_visible(False)
    return figure
