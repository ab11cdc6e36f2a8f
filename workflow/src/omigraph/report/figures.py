"""Draws a dataset's figures into its folder `figures`."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from omigraph.plots import classification
from omigraph.plots.consensus import CONSENSUS_SIZE, consensus_map
from omigraph.plots.samples import criterion_curve, sample_map
from omigraph.plots.style import GREY, save, styled
from omigraph.plots.survival import kaplan_meier, survival_size
from omigraph.report.results import Folder, Results

HALF = 4.3, 3.3
SQUARE = 3.4, 3.3
LOW = 4.3, 2.5


def draw_figures(results: Results) -> None:
    """Each figure whose table has rows. Methods after the first get only their main figures."""
    results.top.figure("").parent.mkdir(parents=True, exist_ok=True)
    with styled():
        _maps(results)
        for folder in results.clusterings:
            _clustering(results, folder)
        for folder in (*results.clusterings, *results.assigned(), results.top / "risk"):
            _survival(results, folder)
        for folder in results.classifiers:
            _classifier(results, folder)


def _draw(
    results: Results,
    path: Path,
    size: tuple[float, float],
    plot: Callable[..., None],
    table: pd.DataFrame,
    *arguments: object,
) -> None:
    if len(table):
        figure = Figure(size)
        plot(figure, table, *arguments)
        if results.settings.get("simulated"):
            figure.supxlabel("Simulated data", x=0.99, ha="right", size=7.5, color=GREY)
        save(figure, path)


def _maps(results: Results) -> None:
    folder, label = results.top / "qc", results.settings.get("label", "")
    maps = {}
    for own in results.clusterings[:1]:
        clusters = own.table("clusters").set_index("sample")["cluster"]
        maps["map-clusters"] = clusters, results.group_colours(own), "Cluster"
    if label in results.variables:
        maps["map-classes"] = results.variables[label], results.class_colours, label
    for name, marks in (maps or {"map": (pd.Series(), {}, "")}).items():
        _draw(results, folder.figure(name), HALF, sample_map, folder.table("map"), *marks)


def _clustering(results: Results, folder: Folder) -> None:
    picture = folder.table("consensus"), folder.table("dendrogram")
    marks = results.group_colours(folder), results.variables
    _draw(results, folder.figure("consensus"), CONSENSUS_SIZE, consensus_map, *picture, *marks)
    if folder is results.clusterings[0]:
        _draw(results, folder.figure("criterion"), LOW, criterion_curve, folder.table("criterion"))


def _survival(results: Results, folder: Folder) -> None:
    tables = folder.table("survival_curves"), folder.table("at_risk")
    size = survival_size(len(folder.counts("survival_curves", "cluster")))
    name = "{} risk" if folder.method == "risk" else "Cluster {}"
    marks = results.group_colours(folder), name, results.unit
    _draw(results, folder.figure("survival"), size, kaplan_meier, *tables, *marks)


def _classifier(results: Results, folder: Folder) -> None:
    chance = folder.rows("scores", metric="balanced_accuracy")[0]["chance"]
    plots: dict[str, tuple] = {
        "learning_curve": (LOW, classification.learning_curve, chance),
        "permutation": (LOW, classification.shuffled_scores),
    }
    if folder is results.classifiers[0]:
        plots["roc"] = HALF, classification.roc_curves, results.class_colours
        plots["calibration"] = SQUARE, classification.calibration_curve
    for name, (size, plot, *arguments) in plots.items():
        _draw(results, folder.figure(name), size, plot, folder.table(name), *arguments)
