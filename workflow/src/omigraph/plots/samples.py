"""The map of the samples, and the choice of how many clusters they form."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from omigraph.plots import style
from omigraph.plots.style import GREY, INK, MARKERS, PALE, styled, wrapped
from omigraph.statistics.names import group_name

MOST_VECTOR_POINTS = 400


@styled()
def sample_map(
    points: pd.DataFrame,
    groups: pd.Series | None = None,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
) -> Figure:
    """The table `map`: two principal components, marked by `groups`, which is indexed by sample."""
    groups = pd.Series() if groups is None else groups
    colours = colours or style.colours(sorted(groups.dropna().unique()))
    figure = Figure((5.6, 3.8))
    axes, own = figure.subplots(), groups.reindex(points["sample"]).to_numpy(object, na_value=None)
    marks: dict[str, Any] = {
        "markersize": min(max(75 / math.sqrt(len(points)), 1), 5),
        "markeredgewidth": 0,
        "linestyle": "none",
        "alpha": 0.85,
        "rasterized": len(points) > MOST_VECTOR_POINTS,
    }
    rest = ~pd.Series(own).isin(list(colours)).to_numpy()
    lines, labels = [], []
    for place, (name, colour) in enumerate(colours.items()):
        if len(shown := points[own == name]):
            marker = MARKERS[place % len(MARKERS)]
            lines += axes.plot(shown["x"], shown["y"], marker=marker, color=colour, **marks)
            labels.append(wrapped(group_name(name, names)))
    if rest.any():
        colour = PALE if colours else GREY
        lines += axes.plot(points["x"][rest], points["y"][rest], "o", c=colour, zorder=1, **marks)
        labels.append("none" if pd.isna(own[rest]).all() else "other or none")
    for axis, number, share in ((axes.xaxis, 1, "x_share"), (axes.yaxis, 2, "y_share")):
        axis.set_label_text(f"Component {number} ({points[share].iloc[0]:.0%} of variance)")
        axis.set_ticks([])
    if colours:
        figure.legend(
            lines,
            labels,
            loc="outside right center",
            markerscale=6 / marks["markersize"],
            fontsize=8,
            handletextpad=0.2,
            labelspacing=0.3,
        )
    return figure


@styled()
def criterion_curve(criterion: pd.DataFrame) -> Figure:
    """The method's own measure for each number of clusters, with its choice ringed."""
    figure = Figure((4.3, 2.5))
    axes, chosen = figure.subplots(), criterion[criterion["chosen"]]
    axes.plot(criterion["k"], criterion["value"], "o-", color=GREY, markersize=3.5, linewidth=1.2)
    axes.plot(chosen["k"], chosen["value"], "o", color=INK, markersize=10, fillstyle="none")
    axes.set_xticks(criterion["k"][:: math.ceil(len(criterion) / 16)])
    axes.set_xlabel("Number of subtypes")
    name = criterion["criterion"].iloc[0]
    axes.set_title(name if name.startswith("k ") else name[0].upper() + name[1:], wrap=True)
    axes.set_ylabel("Value")
    axes.margins(y=0.1)
    return figure
