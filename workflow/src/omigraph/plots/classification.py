"""How well a classifier did on samples whose labels it did not see."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from omigraph.plots import style
from omigraph.plots.style import CLASS_PALETTE, GREY, INK, PALE, dashes, styled, wrapped

GUIDE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.8}
WHOLE = -0.02, 1.02
LOW = 4.3, 2.5


@styled()
def roc_curves(roc: pd.DataFrame, colours: Mapping[Any, str] | None = None) -> Figure:
    """Each class against the rest."""
    colours = colours or style.colours(roc["class"].unique(), CLASS_PALETTE)
    figure = Figure((4.3, 3.1))
    axes = _square(figure, "False positives (1 - specificity)", "Sensitivity")
    lines, names = [], []
    for place, (name, colour) in enumerate(colours.items()):
        if len(curve := roc[roc["class"] == name]):
            rates = curve["false_positive_rate"], curve["true_positive_rate"]
            lines += axes.plot(*rates, color=colour, linestyle=dashes(place), linewidth=1.5)
            names.append(wrapped(name, 20))
    figure.legend(lines, names, loc="outside right center", fontsize=8, labelspacing=0.3)
    return figure


@styled()
def calibration_curve(calibration: pd.DataFrame) -> Figure:
    """A point for each band of confidence, with an area that grows with its predictions."""
    figure = Figure((3.2, 3.1))
    axes = _square(figure, "Stated confidence", "Predictions that were right")
    sizes = 12 + 160 * calibration["count"] / calibration["count"].sum()
    axes.plot(calibration["confidence"], calibration["accuracy"], color=INK, linewidth=1)
    axes.scatter(calibration["confidence"], calibration["accuracy"], sizes, INK, clip_on=False)
    return figure


@styled()
def learning_curve(curve: pd.DataFrame, chance: float) -> Figure:
    """Balanced accuracy, with its interval, by the number of labels to learn from."""
    figure = Figure(LOW)
    axes = figure.subplots()
    axes.fill_between(curve["labelled"], curve["low"], curve["high"], color=PALE, linewidth=0)
    axes.plot(curve["labelled"], curve["balanced_accuracy"], "o-", color=INK, markersize=4)
    axes.axhline(chance, **GUIDE)
    axes.text(1, chance, "chance", transform=axes.get_yaxis_transform(), ha="right", va="bottom")
    axes.set(xlabel="Labelled training samples", ylabel="Balanced accuracy", ylim=WHOLE)
    axes.set_xlim(left=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


@styled()
def shuffled_scores(permutation: pd.DataFrame) -> Figure:
    """The score with the real labels, against the scores with shuffled ones."""
    figure = Figure(LOW)
    axes, scores = figure.subplots(), permutation["balanced_accuracy"]
    counts, edges = np.histogram(scores[1:].clip(0, 1), 50, (0, 1))
    axes.stairs(counts, edges, fill=True, color=GREY, label="Shuffled labels")
    axes.axvline(scores[0], color=INK, label="Real labels")
    axes.set(xlabel="Balanced accuracy", ylabel="Shuffles", xlim=WHOLE)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.legend(loc="outside upper left", ncols=2)
    return figure


def _square(figure: Figure, xlabel: str, ylabel: str) -> Axes:
    axes, ticks = figure.subplots(), np.linspace(0, 1, 5)
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.set(xlabel=xlabel, ylabel=ylabel, xticks=ticks, yticks=ticks, xlim=WHOLE, ylim=WHOLE)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return axes
