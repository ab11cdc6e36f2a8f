"""Fig. 3: three simulated views together against each alone, by signal-to-noise ratio."""

from itertools import product
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.paper.claims import Claim
from omigraph.paper.figures import publish
from omigraph.paper.gssl.drawing import OUR_DEFAULT, error_lines, mean_errors
from omigraph.paper.gssl.toys import DEFAULT, PUBLISHED, error, experiment, three_views
from omigraph.plots.style import INK

DECIBELS = (-10, -5, 0, 5, 10, 20)
FOLDS = 5
TOGETHER = "All three"
DATA = "three views (simulated)"


def reproduce(folder: Path, seed: int, reduced: bool) -> list[Claim]:
    """Each dataset is cross-validated once, with t-tests inside the folds."""

    def run(case: tuple[int, int]) -> list[tuple]:
        matrices, y = three_views(case[0], generator(seed, "three views", case[1]))
        rows = []
        for method in (PUBLISHED, DEFAULT):
            trial = experiment(method, matrices, y, {}, folds=FOLDS, repeats=1, seed=seed)
            subsets = {TOGETHER: trial.views} | {v.name.capitalize(): [v] for v in trial.views}
            for name, held in zip(subsets, trial.held_out_by(list(subsets.values())), strict=True):
                rows.append((case[0], method, name, error(held)))
        return rows

    cases = product(DECIBELS[::5], range(2)) if reduced else product(DECIBELS, range(10))
    rows = [row for found in thread_map(run, cases, "datasets") for row in found]
    errors = pd.DataFrame(rows, columns=["snr", "method", "views", "error"])
    table = mean_errors(errors, ["method", "views", "snr"])
    figure = Figure(figsize=(8.5, 4))
    panels = figure.subplots(1, 2, sharey=True)
    titles = {PUBLISHED: "(a) GSSL as published", DEFAULT: f"(b) {OUR_DEFAULT}"}
    for axes, (method, title) in zip(panels, titles.items(), strict=True):
        error_lines(axes, table[table["method"] == method], "snr", "views")
        axes.axhline(50, color=INK, linestyle="--", linewidth=0.8, label="Chance")
        axes.set(title=title, xlabel="Signal-to-noise ratio (dB)")
    panels[0].set(ylabel="Test error (%), with standard error", ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    publish(figure, table, folder / "fig3", "Fig. 3. Three views against one", True)
    return claims(table)


def claims(table: pd.DataFrame) -> list[Claim]:
    """What the paper says of Fig. 3."""
    errors = table.pivot(index="snr", columns=["views", "method"], values="error")
    together = errors[TOGETHER]
    alone = errors.drop(columns=TOGETHER, level="views").T.groupby("method")
    wins, single = (together < alone.min().T[together.columns]).sum(), alone.mean().T.mean()

    def against_one(method: str) -> str:
        means = f"{together[method].mean():.1f}% against {single[method]:.1f}%"
        return f"at {wins[method]} of {len(errors)} levels; mean error {means}"

    def ends(method: str) -> str:
        return f"from {together[method].iloc[0]:.1f}% to {together[method].iloc[-1]:.1f}%"

    return [
        Claim(
            "Three views predict better than any one (Fig. 3)",
            "at every noise level",
            against_one(PUBLISHED),
            DATA,
            bool(wins[PUBLISHED] == len(errors)),
            against_one(DEFAULT),
            "lower mean error than the best single view at each level",
        ),
        Claim(
            "The test error falls as the signal-to-noise ratio grows (Fig. 3)",
            "it falls",
            ends(PUBLISHED),
            DATA,
            bool(together[PUBLISHED].iloc[-1] < together[PUBLISHED].iloc[0]),
            ends(DEFAULT),
            "lower at the last level than at the first",
        ),
    ]
