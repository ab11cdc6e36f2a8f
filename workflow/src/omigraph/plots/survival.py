"""Kaplan-Meier curves over their numbers at risk."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import FigureBase
from matplotlib.ticker import PercentFormatter

from omigraph.plots.style import dashes, short

MOST_BANDS = 4
MOST_TICKS = 600
CURVES_INCHES, ROW_INCHES = 3.0, 0.18


def survival_size(groups: int) -> tuple[float, float]:
    """Width and height in inches."""
    return 6.4, CURVES_INCHES + 0.9 + ROW_INCHES * groups


def kaplan_meier(
    figure: FigureBase,
    curves: pd.DataFrame,
    at_risk: pd.DataFrame,
    colours: Mapping[Any, str],
    name: str = "Cluster {}",
    unit: str | None = None,
    title: str = "",
) -> None:
    """A curve for each of `colours` that has one. The rows of numbers at risk are the legend.

    Confidence bands and censoring ticks are left out where they would hide the curves.
    """
    groups = [group for group in colours if (curves["cluster"] == group).any()]
    axes, table = figure.subplots(2, height_ratios=[CURVES_INCHES, ROW_INCHES * len(groups)])
    for place, group in enumerate(groups):
        curve, colour = curves[curves["cluster"] == group], colours[group]
        line = {"color": colour, "linestyle": dashes(place), "linewidth": 1.6}
        axes.step(curve["time"], curve["survival"], where="post", **line)
        if len(groups) <= MOST_BANDS:
            band = curve["time"], curve["lower"], curve["upper"]
            axes.fill_between(*band, step="post", color=colour, alpha=0.1, linewidth=0)
        if (curves["censored"] > 0).sum() <= MOST_TICKS:
            lost = curve[curve["censored"] > 0]
            axes.plot(lost["time"], lost["survival"], "|", color=colour, markersize=4.5, mew=0.8)
        key = table.get_yaxis_transform()
        table.plot([-0.065, -0.015], [place, place], transform=key, clip_on=False, **line)
        for row in at_risk[at_risk["cluster"] == group].itertuples():
            table.text(row.time, place, f"{row.at_risk:,}", ha="center", va="center", size=8)
    end = max(curves["time"].max(), at_risk["time"].max()) or 1
    span = -0.04 * end, 1.04 * end
    axes.set(xticks=at_risk["time"].unique(), xlim=span, ylim=(-0.02, 1.02))
    axes.set(xlabel=f"Time ({short(unit)})" if unit else "Time", ylabel="Survival")
    axes.ticklabel_format(axis="x", style="plain")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title(title, loc="left")
    table.set(xlim=span, ylim=(len(groups) - 0.5, -0.5), xticks=[], frame_on=False)
    table.set_yticks(range(len(groups)), [name.format(group) for group in groups], size=8)
    table.tick_params(length=0, pad=28)
    table.set_title("Number at risk", loc="left", size=9)
