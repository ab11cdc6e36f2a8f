"""What the figures of this paper share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from omigraph.plots.style import MARKERS, colours

OUR_DEFAULT = "omigraph's default"


def mean_errors(errors: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean `error` over simulated datasets, with its standard error."""
    grouped = errors.groupby(by, sort=False)["error"]
    return grouped.agg(error="mean", standard_error="sem", datasets="size").reset_index()


def error_lines(axes: Axes, table: pd.DataFrame, x: str, line: str) -> None:
    """A line of `mean_errors` for each value in the column `line`."""
    palette = colours(table[line].unique())
    for marker, (name, part) in zip(MARKERS, table.groupby(line, sort=False), strict=False):
        style: dict[str, Any] = {
            "marker": marker,
            "markersize": 4,
            "capsize": 2,
            "color": palette[name],
        }
        axes.errorbar(part[x], part["error"], part["standard_error"], label=name, **style)


def accuracy_bars(
    axes: Axes, table: pd.DataFrame, group: str, bar: str, palette: Mapping[object, str]
) -> None:
    """`accuracy` with its interval, as bars side by side within each group."""
    groups = list(table[group].unique())
    within = table.groupby(group, sort=False)
    width = 0.8 / within.size().max()
    offsets = within.cumcount() - (within[bar].transform("size") - 1) / 2
    table = table.assign(x=table[group].map(groups.index) + width * offsets)
    backing = {"facecolor": "white", "linewidth": 0, "pad": 0}
    for name, part in table.groupby(bar, sort=False):
        spread = np.abs(part[["low", "high"]].to_numpy().T - part["accuracy"].to_numpy())
        style: dict[str, Any] = {
            "color": palette[name],
            "capsize": 2,
            "error_kw": {"linewidth": 0.8},
        }
        bars = axes.bar(part["x"], part["accuracy"], 0.92 * width, yerr=spread, label=name, **style)
        axes.bar_label(bars, fmt="%.1f", fontsize=8, padding=1, bbox=backing)
    axes.set_xticks(range(len(groups)), groups)
    axes.set(ylim=(0, 106), yticks=range(0, 101, 20), ylabel="Accuracy (%), with 95% interval")
