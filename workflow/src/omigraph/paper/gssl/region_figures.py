"""Figs. S3 and 7: each region's score, and the chosen regions in their place."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from omigraph.paper.figures import publish
from omigraph.paper.gssl.cohort import Cohort
from omigraph.paper.gssl.drawing import OUR_DEFAULT
from omigraph.plots.style import INK, PALE, PALETTE, short

# By title: the coordinates that run across and up.
_PLANES = {"From above": [0, 1], "From behind": [0, 2], "From the right": [1, 2]}
_DIRECTIONS = ("Left to right (mm)", "Back to front (mm)", "Bottom to top (mm)")
_MOST_PIXELS = 200


def draw(table: pd.DataFrame, cohort: Cohort, folder: Path) -> None:
    """`table` has a row per region, the best first."""
    chosen = table[table["chosen"]]
    scores, brain = _scores(table), _brain(chosen, cohort)
    for figure in (scores, brain) if cohort.planted else ():
        figure.legends[0].set_title("* marks a region with a planted effect")
    title = "Fig. S3. Each region alone, cross-validated on the training subjects"
    publish(scores, table, folder / "figS3", title, cohort.note)
    publish(brain, chosen, folder / "fig7", f"Fig. 7. The {len(chosen)} best regions", cohort.note)


def _scores(table: pd.DataFrame) -> Figure:
    thirds = np.array_split(np.arange(len(table)), min(3, len(table)))
    figure = Figure(figsize=(11, 2 + 0.16 * len(thirds[0])))
    for axes, rows in zip(figure.subplots(1, len(thirds), squeeze=False)[0], thirds, strict=True):
        part = table.iloc[rows]
        axes.barh(rows, part["balanced_accuracy"], color=np.where(part["chosen"], PALETTE[1], PALE))
        dots = axes.scatter(part["default"], rows, s=10, color=INK, zorder=3)
        chance = axes.axvline(50, color=INK, linestyle="--", linewidth=0.8)
        axes.set_yticks(rows, _names(part), fontsize=7)
        axes.set(xlim=(0, 102), ylim=(rows[0] + len(thirds[0]) - 0.3, rows[0] - 0.7))
        axes.set_xlabel("Balanced accuracy (%)")
    figure.axes[0].set_ylabel("Region")
    handles = [Patch(color=PALETTE[1]), Patch(color=PALE), dots, chance]
    labels = ["GSSL as published: chosen", "not chosen", OUR_DEFAULT, "Chance"]
    figure.legend(handles, labels, loc="outside lower center", ncols=4)
    return figure


def _brain(chosen: pd.DataFrame, cohort: Cohort) -> Figure:
    """Three projections of the voxels, whose names are their coordinates."""
    fmri, figure = cohort.view("fmri"), Figure(figsize=(11, 5.8))
    found = [re.findall(r"-?\d+(?:\.\d+)?", feature) for feature in fmri.features]
    if all(len(numbers) == 3 for numbers in found):
        points, members = np.array(found, float), [fmri.groups[name] for name in chosen["region"]]
        widths = [len(_edges(points[:, across])) for across, _ in _PLANES.values()]
        panels = figure.subplots(1, 3, width_ratios=widths)
        for axes, (title, plane) in zip(panels, _PLANES.items(), strict=True):
            _project(axes, points[:, plane], members)
            axes.set(title=title, xlabel=_DIRECTIONS[plane[0]], ylabel=_DIRECTIONS[plane[1]])
    else:
        figure.text(0.5, 0.55, "The fMRI features are not voxels, and have no place.", ha="center")
    handles = [Patch(color=colour) for colour in PALETTE[: len(chosen)]]
    figure.legend(handles, _names(chosen), loc="outside lower center", ncols=4)
    return figure


def _project(axes: Axes, points: np.ndarray, members: list[np.ndarray]) -> None:
    """All voxels in grey, under each region's. The smaller of two regions lies on top."""
    edges = [_edges(positions) for positions in points.T]
    layers = [(np.arange(len(points)), PALE), *zip(members, PALETTE, strict=False)]
    for rows, colour in sorted(layers, key=lambda layer: -len(layer[0])):
        filled = np.ma.masked_equal(np.histogramdd(points[rows], edges)[0].T, 0)
        axes.pcolormesh(*edges, filled, cmap=ListedColormap([colour]), rasterized=True)
    axes.set_aspect("equal")


def _edges(positions: np.ndarray) -> np.ndarray:
    """The borders between the grid's planes."""
    planes = np.unique(positions)
    step = np.median(np.diff(planes)) if len(planes) > 1 else 1
    count = min(round(np.ptp(planes) / step) + 1, _MOST_PIXELS)
    return np.linspace(planes[0] - step / 2, planes[-1] + step / 2, count + 1)


def _names(table: pd.DataFrame) -> list[str]:
    planted = table.get("planted", [False] * len(table))
    return [short(name) + " *" * mark for name, mark in zip(table["region"], planted, strict=True)]
