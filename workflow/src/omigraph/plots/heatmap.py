"""The markers of every view in all samples, under tracks of clinical variables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from omigraph.plots.by_sample import (
    ROW_INCHES,
    by_view,
    feature_rows,
    group_column,
    group_tracks,
    track_inches,
)
from omigraph.plots.style import PAGE_INCHES, PALE, styled
from omigraph.plots.tracks import track_legend

SHADES = 21  # Few shades make a small file.


@styled()
def marker_heatmap(
    values: pd.DataFrame,
    variables: pd.DataFrame | None = None,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
) -> Figure:
    """`values` is the table `marker_values`. Grey marks what was not measured."""
    if variables is not None and variables.size:  # Within a group, by the first variable.
        first = variables.iloc[:, 0]
        values = values.sort_values("sample", key=lambda ids: ids.map(first), kind="stable")
    values = values.sort_values(group_column(values), kind="stable")
    views, (strips, legend) = by_view(values), track_inches(variables)
    heights = [strips, *(ROW_INCHES * len(part.columns) for part in views.values())]
    figure = Figure((PAGE_INCHES, sum(heights) + 0.22 * len(heights) + legend))
    top, *panels = figure.subplots(len(heights), height_ratios=heights, gridspec_kw={"hspace": 0})
    track_legend(figure, group_tracks(top, values, variables, colours, names))
    style = {
        "cmap": colormaps["RdBu_r"].resampled(SHADES).with_extremes(bad=PALE),
        "clim": (-2.2, 2.2),
    }
    groups = values[group_column(values)]
    for axes, (view, part) in zip(panels, views.items(), strict=True):
        image = feature_rows(axes, part.to_numpy(float).T, view, part, groups, **style)
    panels[-1].set_xlabel(f"{len(values):,} samples", size=7.5)
    scale = figure.colorbar(
        image,
        ax=panels,
        ticks=[-2, 0, 2],
        shrink=min(1.2 / sum(heights[1:]), 1),
        aspect=12,
        fraction=0.02,
        pad=0.01,
    )
    scale.set_label("z-score of rank", size=7)
    scale.ax.tick_params(labelsize=6.5)
    scale.outline.set_visible(False)
    return figure
