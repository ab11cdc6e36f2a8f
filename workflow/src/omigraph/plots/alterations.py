"""Which samples have which mutation, gain or loss, beside each group's share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from omigraph.plots.by_sample import (
    ROW_INCHES,
    by_view,
    feature_rows,
    group_column,
    group_tracks,
    track_inches,
)
from omigraph.plots.style import GREY, INK, PAGE_INCHES, short, styled
from omigraph.plots.tracks import track_legend
from omigraph.statistics.meaning.alterations import BURDEN, UNALTERED
from omigraph.statistics.names import group_name

COLOURS = {
    "mutated": "#1B6B3A",
    "altered": "#1B6B3A",
    "amplification": "#B2182B",
    "gain": "#F0A58C",
    "loss": "#97C5DF",
    "deep loss": "#1F5FA8",
    UNALTERED: "#E9EBEE",
}
MOST_WRITTEN = 8


@styled()
def oncoprint(
    table: pd.DataFrame,
    variables: pd.DataFrame | None = None,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
) -> Figure:
    """`table` is `oncoprint`. The bars are the first view's burden, and white is unmeasured."""
    drawn = [(view, part) for view, part in by_view(table).items() if len(part.columns) > 1]
    drawn.sort(key=lambda pair: pair[1].isin(["gain", "loss"]).any(axis=None))
    calls = pd.concat([part.drop(columns=BURDEN) for _, part in drawn], axis=1)
    keys = (calls.eq(UNALTERED) + 2 * calls.isna()).to_numpy().T
    order = np.lexsort([*keys[::-1], pd.factorize(table[group_column(table)], sort=True)[0]])
    views = {view: part.iloc[order] for view, part in drawn}
    table, (strips, legend) = table.iloc[order], track_inches(variables)
    groups = table[group_column(table)]
    heights = [0.45, strips, *(1.2 * ROW_INCHES * (part.shape[1] - 1) for part in views.values())]
    figure = Figure((PAGE_INCHES, sum(heights) + 0.2 * len(heights) + legend + 0.6))
    side = min(0.2 * (groups.nunique() + 1), 1.7)
    layout = {
        "height_ratios": heights,
        "width_ratios": [6.2 - side, side],
        "hspace": 0,
        "wspace": 0,
    }
    grid = figure.add_gridspec(len(heights), 2, **layout)
    _burden(figure.add_subplot(grid[0, 0]), views[drawn[0][0]][BURDEN])
    legends = group_tracks(figure.add_subplot(grid[1, 0]), table, variables, colours, names)
    palette = np.array([to_rgb(colour) for colour in (*COLOURS.values(), "white")])
    for row, (view, part) in enumerate(views.items(), 2):
        part, axes = part.drop(columns=BURDEN), figure.add_subplot(grid[row, 0])
        codes = [pd.Index(COLOURS).get_indexer(column) for _, column in part.items()]
        feature_rows(axes, palette[np.array(codes)], view, part, groups)
        axes.hlines(np.arange(len(codes) - 1) + 0.5, -0.5, len(part) - 0.5, "white", linewidth=1)
        _shares(shares := figure.add_subplot(grid[row, 1]), part, groups)
    titles = ["All", *(short(group_name(group, names), 16) for group in groups.unique())]
    shares.set_xticks(range(len(titles)), titles, size=6, rotation=90)
    axes.set_xlabel(f"{len(table):,} samples", size=7.5)
    seen = set(calls.stack())
    key = [(word, colour) for word, colour in COLOURS.items() if word in seen]
    track_legend(figure, {"Alteration": key, **legends})
    return figure


def _burden(axes: Axes, counts: pd.Series) -> None:
    """A few hypermutated samples would flatten the rest, so the scale ends at the 99th centile."""
    edges = np.arange(len(counts) + 1) - 0.5
    axes.stairs(counts.fillna(0).to_numpy(float), edges, fill=True, color=GREY, rasterized=True)
    top = max(int(np.ceil(counts.quantile(0.99))), 1)
    axes.set(xlim=edges[[0, -1]], ylim=(0, top), xticks=[], yticks=[0, top])
    axes.set_ylabel("Altered per\nsample", size=6.5, rotation=0, ha="right", va="center")
    axes.tick_params(labelsize=6)


def _shares(axes: Axes, calls: pd.DataFrame, groups: pd.Series) -> None:
    altered = calls.ne(UNALTERED).astype(float).where(calls.notna())
    shares = np.column_stack([altered.mean(), altered.groupby(groups).mean().T])
    axes.imshow(shares, "Greys", aspect="auto", interpolation="none", clim=(0, 1.1))
    for (row, column), share in np.ndenumerate(
        shares[:, : None if shares.shape[1] <= MOST_WRITTEN else 1]
    ):
        text, ink = "" if np.isnan(share) else f"{100 * share:.0f}", "white" if share > 0.6 else INK
        axes.text(column, row, text, size=5.5, color=ink, ha="center", va="center")
    axes.set(xticks=[], yticks=[], frame_on=False)
    axes.set_title("% altered", size=7, pad=2)
    axes.tick_params(length=0)
