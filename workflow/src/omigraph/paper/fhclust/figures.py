"""Figs. 6-9: the methods' survival, enrichment and run time."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.cluster.hierarchy import fclusterdata

from omigraph.paper.fhclust.results import MEASURES, Results, best_view, totals
from omigraph.paper.figures import publish
from omigraph.plots.style import GREY, MARKERS, PALE, colours, short
from omigraph.statistics.association import ALPHA
from omigraph.subtype.methods import METHODS

COLOURS = colours(METHODS)
SHAPES = dict(zip(METHODS, MARKERS, strict=False))
SURVIVAL = "-log10 p of the log-rank test"
ENRICHED = "enriched clinical variables"
BANDS = "(marks in one band have the same count)"
PILE = 3


def draw(results: Results, folder: Path) -> None:
    """Write fig6 to fig9."""
    for number, (title, make) in enumerate(
        [
            ("Mean performance over the cohorts", _means),
            ("Performance on each cohort (red line: p = 0.05)", _cohorts),
            ("Run time", _times),
            ("Performance on single views, summed over the cohorts", _single_views),
        ],
        start=6,
    ):
        publish(*make(results), folder / f"fig{number}", f"Fig. {number}. {title}", results.mark)


def _means(results: Results) -> tuple[Figure, pd.DataFrame]:
    table = (totals(results.together)[MEASURES] / len(results.cohorts)).reset_index()
    figure, panels = _panels(["(a) By permutation", "(b) By chi-square, as in the paper"], 2)
    for axes, suffix in zip(panels, ("", "_chi2"), strict=True):
        x, y = table[f"survival{suffix}"], table[f"enriched{suffix}"]
        _scatter(axes, table["method"], x, y)
        _name_piles(axes, table["method"], np.column_stack([x, y]))
    _finish(figure, f"Mean {SURVIVAL}", f"Mean number of {ENRICHED}")
    return figure, table


def _cohorts(results: Results) -> tuple[Figure, pd.DataFrame]:
    table = results.together[["dataset", "method", *MEASURES]]
    figure, panels = _panels([short(name, 26) for name in results.cohorts], 4, shared=True)
    for axes, (_, rows) in zip(panels, table.groupby("dataset", sort=False), strict=True):
        axes.axvline(-np.log10(ALPHA), color="red", linewidth=0.8)
        _scatter_counts(axes, rows, table["enriched"].max())
    _finish(figure, f"{SURVIVAL}, by permutation", f"Number of {ENRICHED}\n{BANDS}")
    return figure, table


def _times(results: Results) -> tuple[Figure, pd.DataFrame]:
    table = results.together[["dataset", "method", "seconds"]]
    figure = Figure(figsize=(7, 1.6 + 0.3 * len(results.methods)))
    axes = figure.subplots()
    axes.scatter(table["seconds"], table["method"], s=12, color=GREY, label="one cohort")
    means = table.groupby("method", sort=False)["seconds"].mean()
    axes.scatter(means, means.index, s=150, marker="|", color="black", label="mean")
    axes.set(xscale="log", xlabel="CPU seconds per cohort, without preprocessing", ylabel="Method")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.invert_yaxis()
    figure.legend(loc="outside right center")
    return figure, table


def _single_views(results: Results) -> tuple[Figure, pd.DataFrame]:
    alone = results.alone
    parts = [
        *alone.groupby("view"),
        ("best view for survival", best_view(alone, "survival", "enriched")),
        ("best view for enrichment", best_view(alone, "enriched", "survival")),
        ("all views together", results.together),
    ]
    sums = [totals(rows).reset_index().assign(views=name) for name, rows in parts]
    titles = [
        f"({chr(ord('a') + place)}) {short(rows['views'][0], 24)}\ncohorts: {rows['cohorts'][0]}"
        for place, rows in enumerate(sums)
    ]
    figure, panels = _panels(titles, 3, shared=True)
    table = pd.concat(sums)[["views", "method", "cohorts", *MEASURES]]
    for axes, rows in zip(panels, sums, strict=True):
        _scatter_counts(axes, rows, table["enriched"].max())
    _finish(figure, f"Sum of {SURVIVAL}, by permutation", f"Sum of {ENRICHED}\n{BANDS}")
    return figure, table


def _panels(titles: Sequence[str], across: int, shared: bool = False) -> tuple[Figure, list[Axes]]:
    columns = min(across, len(titles))
    rows = ceil(len(titles) / columns)
    figure = Figure(figsize=(max(2.4 * columns, 6.5) + 2, max(2.4 * rows, 3.4) + 1))
    panels = [figure.add_subplot(rows, columns, place + 1) for place in range(len(titles))]
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title)
        if shared and axes is not panels[0]:
            axes.sharex(panels[0])
            axes.sharey(panels[0])
    return figure, panels


def _scatter(axes: Axes, methods: pd.Series, x: pd.Series, y: pd.Series) -> None:
    """Hollow marks, so that equal results stay visible."""
    axes.update_datalim([(0, 0)])
    for method, *point in zip(methods, x, y, strict=True):
        (mark,) = axes.plot(*point, SHAPES[method], color=COLOURS[method], label=method)
        mark.set(fillstyle="none", markersize=8, markeredgewidth=1.4)


def _name_piles(axes: Axes, methods: pd.Series, points: np.ndarray) -> None:
    """List the methods beside PILE or more marks that hide each other."""
    if len(points) < PILE:
        return
    scaled = points / np.maximum(points.max(axis=0), 1e-9)
    piles = fclusterdata(scaled, 0.025, "distance")
    for number in np.flatnonzero(np.bincount(piles) >= PILE):
        right, top = scaled[piles == number].mean(axis=0) > 0.5
        axes.annotate(
            "\n".join(methods[piles == number]),
            points[piles == number].mean(axis=0),
            (-6 if right else 6, -8 if top else 8),
            textcoords="offset points",
            ha="right" if right else "left",
            va="top" if top else "bottom",
            fontsize=7,
        )


def _scatter_counts(axes: Axes, rows: pd.DataFrame, most: int) -> None:
    """Each count of enriched variables is a band, in which the methods keep their order."""
    nudges = np.linspace(0.45, -0.45, len(rows) + 2)[1:-1]
    _scatter(axes, rows["method"], rows["survival"], rows["enriched"] + nudges)
    for count in range(1, most + 1, 2):
        axes.axhspan(count - 0.5, count + 0.5, color=PALE, alpha=0.35, linewidth=0)
    margin = 0.5 + 0.04 * most
    axes.set_ylim(-margin, max(most, 1) + margin)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _finish(figure: Figure, x: str, y: str) -> None:
    figure.supxlabel(x, fontsize=10)
    figure.supylabel(y, fontsize=10, multialignment="center")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
