"""Kaplan-Meier curves over their numbers at risk."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from omigraph.plots import style
from omigraph.statistics.names import group_name

MOST_BANDS = 4
MOST_TICKS = 600
CURVES_INCHES, ROW_INCHES = 2.5, 0.17


@style.styled()
def survival_curves(
    curves: pd.DataFrame,
    at_risk: pd.DataFrame,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
    unit: str | None = None,
    note: str = "",
    outcome: str = "Survival",
) -> Figure:
    """A curve per group, from the tables `survival_curves` and `at_risk`.

    The rows of numbers at risk are the legend, and `note` is the place for the test's p.
    Confidence bands and censoring ticks are left out where they would hide the curves.
    """
    colours = colours or style.colours(curves["cluster"].unique())
    groups = [group for group in colours if (curves["cluster"] == group).any()]
    labels = [style.wrapped(group_name(group, names)) for group in groups]
    lines = 1 + 0.6 * max(label.count("\n") for label in labels)
    heights = [CURVES_INCHES, ROW_INCHES * len(groups) * lines]
    figure = Figure((6.2, sum(heights) + 0.9))
    axes, table = figure.subplots(2, height_ratios=heights)
    for place, group in enumerate(groups):
        curve, colour = curves[curves["cluster"] == group], colours[group]
        line = {"color": colour, "linestyle": style.dashes(place), "linewidth": 1.6}
        axes.step(curve["time"], curve["survival"], where="post", **line)
        if len(groups) <= MOST_BANDS:
            band = curve["time"], curve["lower"], curve["upper"]
            axes.fill_between(*band, step="post", color=colour, alpha=0.1, linewidth=0)
        if (curves["censored"] > 0).sum() <= MOST_TICKS:
            lost = curve[curve["censored"] > 0]
            ticks = lost["survival"].to_numpy()[:, None] + [-0.012, 0.012, np.nan]
            axes.plot(lost["time"].repeat(3), ticks.ravel(), color=colour, linewidth=0.6)
        key = table.get_yaxis_transform()
        table.plot([-0.065, -0.015], [place, place], transform=key, clip_on=False, **line)
        for row in at_risk[at_risk["cluster"] == group].itertuples():
            count = f"{row.at_risk:,}"
            table.text(row.time, place, count, ha="center", va="center", size=8, in_layout=False)
    end = max(curves["time"].max(), at_risk["time"].max()) or 1
    span = -0.04 * end, 1.04 * end
    axes.set(xticks=at_risk["time"].unique(), xlim=span, ylim=(-0.02, 1.02))
    axes.set(xlabel=f"Time ({unit})" if unit else "Time", ylabel=style.wrapped(outcome, 32))
    axes.ticklabel_format(axis="x", style="plain")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title(note, loc="right", size=9, y=1)
    table.set(xlim=span, ylim=(len(groups) - 0.5, -0.5), xticks=[], frame_on=False)
    table.set_yticks(range(len(groups)), labels, size=8)
    table.tick_params(length=0, pad=28)
    table.set_title("Number at risk", loc="left", size=9, y=1)
    return figure
