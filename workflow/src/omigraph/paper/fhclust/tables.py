"""Tables 1-6, numbered by the paper's captions; its text swaps 2 and 3."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from omigraph.paper.fhclust.results import Results, totals
from omigraph.paper.figures import publish
from omigraph.plots.style import GREY, short

BOTH = "by permutation (by chi-square)"
# By number: the title, the measures in a cell, their format, and the last row.
PER_COHORT = {
    2: (
        f"Enriched clinical variables, {BOTH}",
        ["enriched", "enriched_chi2"],
        "{:.0f} ({:.0f})",
        "sum",
    ),
    3: (
        f"-log10 p of the log-rank test, {BOTH}",
        ["survival", "survival_chi2"],
        "{:.2f} ({:.2f})",
        "sum",
    ),
    5: (
        "Number of clusters (patients in the smallest)",
        ["k", "smallest_cluster"],
        "{:g} ({:g})",
        "median",
    ),
    6: ("CPU seconds, without preprocessing", ["seconds"], "{:.3f}", "mean"),
}


def draw(results: Results, folder: Path) -> None:
    """Write table1 to table6."""

    def write(number: int, title: str, cells: pd.DataFrame, table: pd.DataFrame) -> None:
        stem = folder / f"table{number}"
        publish(_typeset(cells), table, stem, f"Table {number}. {title}", results.mark)

    counts = results.counts
    described = counts.set_index("dataset").set_axis(
        ["view", "patients", "features read", "prepared", "after Gini filter"], axis=1
    )
    write(1, "The cohorts", described, counts)

    for number, (title, measures, pattern, last) in PER_COHORT.items():
        table = results.together[["dataset", "method", *measures]]
        footer = table.groupby("method", sort=False)[measures].agg(last).reset_index()
        texts = [pattern.format(*row) for part in (table, footer) for row in part[measures].values]
        grid = np.reshape(texts, (-1, len(results.methods)))
        write(number, title, pd.DataFrame(grid, [*results.cohorts, last], results.methods), table)

    sums = totals(results.together)
    rows = {"different survival": "significant", "any enrichment": "any_enriched"}
    cells = pd.DataFrame(
        {
            label: sums[name].astype(str) + " (" + sums[f"{name}_chi2"].astype(str) + ")"
            for label, name in rows.items()
        }
    )
    title = f"Cohorts, of {len(results.cohorts)}, with a significant result, {BOTH}"
    write(4, title, cells.T, sums.filter(regex="significant|any_|cohorts").reset_index())


def _typeset(cells: pd.DataFrame) -> Figure:
    """The index as the first column. A name in the header breaks at its underscore."""
    header = ["", *(name.replace("_", "_\n") for name in cells.columns)]
    body = [[short(cell) for cell in row] for row in cells.reset_index().to_numpy()]
    widths = np.array(
        [
            0.3 + 0.085 * max(len(line) for cell in column for line in cell.split("\n"))
            for column in zip(header, *body, strict=True)
        ]
    )
    figure = Figure(figsize=(max(widths.sum(), 7), 1.1 + 0.24 * len(body)))
    axes = figure.subplots()
    axes.set(xlim=(0, widths.sum()), ylim=(len(body) + 0.6, -1.4))
    axes.set_axis_off()
    for place, row in enumerate([header, *body]):
        y, weight = (place, "normal") if place else (-0.5, "bold")
        axes.text(0, y, row[0], va="center")
        for x, cell in zip(widths.cumsum()[1:], row[1:], strict=True):
            axes.text(x, y, cell, ha="right", va="center", weight=weight)
    for y in (0.4, len(body) + 0.55):
        axes.axhline(y, color=GREY, linewidth=0.8)
    return figure
