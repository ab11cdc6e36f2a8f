"""The tree of nested subtypes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from omigraph.plots import style
from omigraph.plots.style import GREY, INK, PALE, styled
from omigraph.statistics.names import group_name

SPLITS: dict[str, dict[str, Any]] = {
    "distinct": {"linestyle": "-", "linewidth": 2.0},
    "graded": {"linestyle": (0, (2, 1.5)), "linewidth": 1.2},
}
_LEGEND = "Distinct: a gap between the groups", "Graded: a cut through a gradient"
_HALO = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5}
ROW_INCHES = 0.24


@styled()
def subtype_tree(
    tree: pd.DataFrame,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
) -> Figure:
    """The table `tree`, from all samples on the left to the finest level on the right.

    Each split carries its stability. The branches of the recommended subtypes are coloured.
    """
    nodes = tree.set_index("node")
    colours = colours or style.colours(sorted(nodes["cluster"].dropna().astype(int)))
    last, leaves = nodes["k"].max() if len(nodes) > 1 else 1, len(nodes) // 2 + 1
    figure = Figure((style.PAGE_INCHES, ROW_INCHES * leaves + 1.25))
    axes = figure.subplots()
    sizes: list[str] = []
    blocks: dict[int, list[int]] = {}

    def branch(number: int, start: float, line: dict[str, Any], cluster: int | None) -> float:
        """Draws the node from `start`, with all below it. Returns its row."""
        node = nodes.loc[number]
        cluster = cluster if pd.isna(node["cluster"]) else int(node["cluster"])
        colour = INK if cluster is None else colours[cluster]
        children = nodes[nodes["parent"] == number].sort_values("samples", ascending=False).index
        end = node["k"] - 0.5 if len(children) else last + 0.5
        if len(children):
            kind = SPLITS[node["split"]]
            rows = [branch(child, end, kind, cluster) for child in children]
            axes.plot([end, end], rows, color=colour, **kind)
            row = sum(rows) / len(rows)
            if pd.notna(node["stability"]):
                place: dict[str, Any] = {
                    "xytext": (4, 0),
                    "textcoords": "offset points",
                    "va": "center",
                }
                axes.annotate(f"{node['stability']:.2f}", (end, row), size=7, bbox=_HALO, **place)
        else:
            row = len(sizes)
            sizes.append(f"{node['samples']:,.0f}")
            blocks.setdefault(cluster or 0, []).append(row)
        axes.plot([start, end], [row, row], color=colour, **line)
        return row

    branch(nodes.index[nodes["parent"].isna()][0], 0.8, SPLITS["distinct"], None)
    chosen = nodes["cluster"].count()
    axes.axvspan(chosen - 0.5, chosen + 0.5, color=PALE, alpha=0.4, linewidth=0, zorder=0)
    axes.set(
        xlim=(0.7, last + 0.6 + 0.014 * last * (1 + max(map(len, sizes)))),
        ylim=(leaves - 0.4, -0.6),
        yticks=[],
    )
    axes.set_xticks(range(1, int(last) + 1)[:: max(int(last) // 20, 1)])
    axes.set_xlabel("Number of subtypes (shaded: the level reported)")
    axes.spines["left"].set_visible(False)
    beside: dict[str, Any] = {
        "xycoords": axes.get_yaxis_transform(),
        "textcoords": "offset points",
        "va": "center",
    }
    for row, size in enumerate(sizes):
        axes.annotate(size, (1, row), (-1, 0), size=7, color=GREY, ha="right", **beside)
    total = nodes.dropna(subset="cluster").set_index("cluster")["samples"]
    for cluster, rows in blocks.items():
        span = min(rows) - 0.35, max(rows) + 0.35
        bar: dict[str, Any] = {
            "transform": axes.get_yaxis_transform(),
            "clip_on": False,
            "solid_capstyle": "butt",
        }
        axes.plot([1.01, 1.01], span, color=colours[cluster], linewidth=4, **bar)
        name = style.wrapped(f"{group_name(cluster, names)} (n={total[cluster]:,})", 32)
        axes.annotate(name, (1.01, sum(span) / 2), (8, 0), size=8, linespacing=1, **beside)
    keys = [Line2D([], [], color=INK, **line) for line in SPLITS.values()]
    figure.legend(keys, _LEGEND, loc="outside upper left", ncols=2, fontsize=8)
    return figure
