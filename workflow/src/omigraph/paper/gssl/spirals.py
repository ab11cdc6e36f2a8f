"""Figs. S1 and 2: GSSL against an SVM on two spirals, by noise and by the share of labels."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from scipy.sparse.csgraph import connected_components
from scipy.stats import ttest_1samp

from omigraph.classify.baselines.svm import SVM
from omigraph.classify.splits import label_share
from omigraph.classify.validation.folds import held_out
from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.graphs.distances import squared_euclidean
from omigraph.graphs.gaussian import connected_bandwidth, gaussian_graph
from omigraph.paper.claims import Claim
from omigraph.paper.figures import publish
from omigraph.paper.gssl.drawing import OUR_DEFAULT, error_lines, mean_errors
from omigraph.paper.gssl.toys import DEFAULT, NO_T_TEST, PUBLISHED, error, experiment, two_spirals
from omigraph.plots.style import PALETTE

NOISE = (0.5, 1.0, 1.5, 2.0, 2.5, 3.0)
FEW, MANY = [10, 20, 25], [80, 90]
TITLES = {PUBLISHED: "GSSL as published", "svm": "SVM with a radial kernel", DEFAULT: OUR_DEFAULT}
SETTINGS = {**NO_T_TEST, "graph": {"bandwidth": "connected", "factor": 1}}
DATA = "two spirals (simulated)"
# The usual widths suit many features, and are too wide to follow a spiral.
GAMMAS = (8.0, 2.0, 32.0)


def reproduce(folder: Path, seed: int, reduced: bool) -> list[Claim]:
    """Every repeat draws new spirals, so repeats are independent."""
    errors = measure(NOISE[1::4] if reduced else NOISE, 3 if reduced else 20, seed)
    _draw_spirals(folder / "figS1", seed)
    _draw_errors(errors, folder / "fig2")
    return [*claims(errors), _connection_claim(seed)]


def measure(levels: tuple[float, ...], datasets: int, seed: int) -> pd.DataFrame:
    """The test error per noise level, dataset, method and percentage of labels."""

    def run(case: tuple[float, int]) -> list[tuple]:
        points, y = two_spirals(case[0], generator(seed, "spirals", case[1]))
        rows = []
        for method in TITLES:
            trial = experiment(method, [points], y, SETTINGS, seed=seed)
            svm = SVM(gammas=GAMMAS, random_state=seed)
            classifier = svm.learner(trial.views) if method == "svm" else trial.learner
            for share in FEW + MANY:
                held = held_out(
                    classifier, trial.study, label_share(y, share / 100, case[1:], seed)
                )
                rows.append((*case, method, share, error(held)))
        return rows

    found = thread_map(run, product(levels, range(datasets)), "spirals")
    columns = ["noise", "dataset", "method", "labelled", "error"]
    return pd.DataFrame([row for rows in found for row in rows], columns=columns)


def claims(errors: pd.DataFrame) -> list[Claim]:
    """What the paper says of the spirals."""
    each = errors.pivot(index=["labelled", "noise", "dataset"], columns="method", values="error")
    mean = each.groupby(["labelled", "noise"]).mean()
    by_share = mean.groupby("labelled").mean()
    many = mean.loc[MANY].groupby("noise").mean()
    found = []
    for level, bound in ((1, 95), (3, 90)):
        worst = 100 - many.loc[:level].max()
        found.append(
            Claim(
                f"With 80-90% of labels, GSSL and the SVM are accurate up to noise {level}",
                f"both over {bound}%",
                f"GSSL {worst[PUBLISHED]:.1f}%, SVM {worst['svm']:.1f}% at worst",
                DATA,
                bool(min(worst[PUBLISHED], worst["svm"]) > bound),
                f"{worst[DEFAULT]:.1f}%",
                f"both mean accuracies exceed {bound}% at each level",
            )
        )
    by_dataset = each.loc[MANY].groupby("dataset").mean()
    lead = by_dataset.rsub(by_dataset["svm"], axis=0)
    p = ttest_1samp(lead[PUBLISHED], 0).pvalue if lead[PUBLISHED].any() else 1.0
    wins = mean.loc[FEW].lt(mean.loc[FEW, "svm"], axis=0).sum()
    cases, few = len(mean.loc[FEW]), by_share.loc[FEW].mean()
    fall = by_share.loc[FEW[0]] - by_share.loc[FEW[-1]]
    by_noise = mean.loc[FEW].groupby("noise").mean()
    rise = by_noise.iloc[-1] - by_noise.iloc[0]
    dropped = mean.loc[FEW].groupby("noise").min().lt(mean.loc[MANY[-1]]).sum()
    return [
        *found,
        Claim(
            "With 80-90% of labels, GSSL and the SVM do not differ",
            "no significant difference",
            f"GSSL's accuracy less the SVM's: {lead[PUBLISHED].mean():+.1f} points, p = {p:.2g}",
            DATA,
            bool(p >= 0.05),
            f"{lead[DEFAULT].mean():+.1f} points",
            "paired t-test over datasets, p >= 0.05",
        ),
        Claim(
            "With 10-25% of labels, GSSL beats the SVM at every noise level (Fig. 2)",
            "in every case",
            f"in {wins[PUBLISHED]} of {cases}; error {few[PUBLISHED]:.1f}% against "
            f"{few['svm']:.1f}%",
            DATA,
            bool(wins[PUBLISHED] == cases),
            f"in {wins[DEFAULT]} of {cases}; error {few[DEFAULT]:.1f}%",
            "lower mean error at each share and level",
        ),
        Claim(
            "GSSL is less sensitive to the share of labels than the SVM (Fig. 2)",
            "less sensitive",
            f"from 25% to 10%, error rises by {fall[PUBLISHED]:.1f} points; SVM {fall['svm']:.1f}",
            DATA,
            bool(abs(fall[PUBLISHED]) < abs(fall["svm"])),
            f"{fall[DEFAULT]:.1f} points",
            "the smaller change in mean error",
        ),
        Claim(
            "Noise raises the error of both methods (Fig. 2)",
            "it rises",
            f"GSSL {rise[PUBLISHED]:+.1f} points, SVM {rise['svm']:+.1f}",
            DATA,
            bool(min(rise[PUBLISHED], rise["svm"]) > 0),
            f"{rise[DEFAULT]:+.1f} points",
            "higher at the last level than at the first, with 10-25% of labels",
        ),
        Claim(
            "GSSL's test error is lower with 10-25% of labels than with 90%",
            "at every noise level",
            f"at {dropped[PUBLISHED]} of {len(many)}; error {few[PUBLISHED]:.1f}% against "
            f"{by_share.at[MANY[-1], PUBLISHED]:.1f}%",
            DATA,
            bool(dropped[PUBLISHED] == len(many)),
            f"at {dropped[DEFAULT]} of {len(many)}",
            "the best of the three shares has the lower mean error",
        ),
    ]


def _graph(points: np.ndarray, factor: float) -> np.ndarray:
    distances = squared_euclidean(points)
    return gaussian_graph(distances, connected_bandwidth(distances, factor))


def _connection_claim(seed: int, datasets: int = 100) -> Claim:
    sets = [two_spirals(1, generator(seed, "spirals", number))[0] for number in range(datasets)]
    two, three = (sum(connected_components(_graph(x, k))[0] == 1 for x in sets) for k in (2, 3))
    return Claim(
        "Eq. 13 with K from 2 to 3 guarantees a connected graph",
        "always connected",
        f"connected in {two} of {datasets} datasets with K = 2, and in {three} with K = 3",
        DATA,
        min(two, three) == datasets,
        rule="one component in every dataset, at noise 1",
    )


def _draw_spirals(stem: Path, seed: int) -> None:
    levels, tables = (0, 1, 2, 3), []
    figure = Figure(figsize=(11, 6))
    for (above, below), noise in zip(figure.subplots(2, len(levels)).T, levels, strict=True):
        points, y = two_spirals(noise, generator(seed, "spirals", 0))
        radius = np.hypot(*two_spirals(0, generator(seed, "spirals", 0))[0].T)
        points = points[np.lexsort((radius, y))]
        dots = above.scatter(*points.T, c=y, s=9, cmap=ListedColormap(PALETTE[:2]))
        above.set(title=f"Noise level {noise}", xlabel="x", ylabel="y", aspect="equal")
        above.set(xlim=(-11, 13), ylim=(-11, 13))
        image = below.imshow(_graph(points, 1), cmap="Greys", vmin=0, vmax=1)
        below.set(xlabel="Subject, along each spiral", ylabel="Subject")
        tables.append(pd.DataFrame(points, columns=["x", "y"]).assign(noise=noise, spiral=y + 1))
    names = ["Spiral 1", "Spiral 2"]
    figure.legend(dots.legend_elements()[0], names, loc="outside lower center", ncols=2)
    figure.colorbar(image, ax=below, label="Similarity (Eq. 11, K = 1)", shrink=0.8)
    publish(figure, pd.concat(tables), stem, "Fig. S1. Two spirals and their similarities", True)


def _draw_errors(errors: pd.DataFrame, stem: Path) -> None:
    table = mean_errors(errors, ["method", "labelled", "noise"])
    figure = Figure(figsize=(10, 4))
    panels = figure.subplots(1, len(TITLES), sharey=True)
    for letter, axes, (method, title) in zip("abc", panels, TITLES.items(), strict=True):
        part = table[table["method"] == method]
        error_lines(axes, part.assign(line=part["labelled"].map("{}%".format)), "noise", "line")
        axes.set(title=f"({letter}) {title}", xlabel="Noise level")
    panels[0].set(ylabel="Test error (%), with standard error", ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), title="Labelled", loc="outside right center")
    publish(figure, table, stem, "Fig. 2. Test error on the two spirals", True)
