"""Figs. 4-6: single views, pairs, and ways to integrate all three, on the same folds."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import paired, summary
from omigraph.core.parallel import progress
from omigraph.core.settings import from_config
from omigraph.paper.figures import publish
from omigraph.paper.gssl.cohort import VIEWS, Cohort
from omigraph.paper.gssl.drawing import OUR_DEFAULT, accuracy_bars
from omigraph.paper.gssl.toys import DEFAULT, PUBLISHED
from omigraph.plots.style import INK, colours

CON, DSC, HARMONIC = "Con: connected graphs", "Dsc: disconnected graphs", "Harmonic"
FIXED = "GSSL, fixed weights"
RIVALS = {"GSSL, majority vote": "gssl_vote", "Mean fusion (MMN)": "mmn", "SNF and SVM": "snf_svm"}
MODELS = {CON: PUBLISHED, DSC: PUBLISHED, HARMONIC: "harmonic", OUR_DEFAULT: DEFAULT}
MODELS |= {FIXED: "gssl_fixed", **RIVALS}
SINGLES, PAIRS, (ALL,) = (list(combinations(VIEWS, count)) for count in (1, 2, 3))
FIGURES = {
    "4": ("Single views", SINGLES, [CON, DSC, HARMONIC, OUR_DEFAULT]),
    "5": ("Pairs of views", PAIRS, [CON, DSC, OUR_DEFAULT]),
    "6": ("All three views", [ALL], [DSC, FIXED, *RIVALS, OUR_DEFAULT]),
}

Case = tuple[tuple[str, ...], str]  # The views and the model.


@dataclass(frozen=True)
class Comparison:
    """The held-out predictions of each case."""

    study: Study
    held: dict[Case, pd.DataFrame]

    def scores(self, case: Case) -> dict[str, float]:
        """Accuracy in percent, with its interval, and balanced accuracy."""
        found = summary(self.held[case], self.study, "accuracy")
        found["balanced_accuracy"] = summary(self.held[case], self.study)["balanced_accuracy"]
        return {name: 100 * value for name, value in found.items() if name != "samples"}

    def accuracy(self, views: tuple[str, ...], model: str) -> float:
        return self.scores((views, model))["accuracy"]

    def lead(self, case: Case, other: Case) -> tuple[float, float]:
        """In points of accuracy, and its p-value corrected for overlapping folds."""
        found = paired(self.held[case], self.held[other], self.study, "accuracy")
        return 100 * found["difference"], found["p"]


def title(views: tuple[str, ...]) -> str:
    return " + ".join(VIEWS[name] for name in views)


def compare(cohort: Cohort, seed: int, reduced: bool) -> Comparison:
    """Repeated 10-fold cross-validation, with the t-tests and every choice inside the folds."""
    design = {"folds": 3, "repeats": 1} if reduced else {"folds": 10, "repeats": 5}
    study = Study.of(cohort.labels, None, None, None, seed=seed, **design)
    study.check(f"Dataset {cohort.name!r}")

    def run(case: Case) -> tuple[Case, pd.DataFrame]:
        names, model = case
        pool = cohort.filtered if model == OUR_DEFAULT else cohort.views
        settings = {"graph": {"bandwidth": "connected" if model == CON else "disconnected"}}
        views = [view for view in pool if view.name in names]
        return case, Experiment(
            MODELS[model], views, from_config(ClassifySettings, settings), study
        ).held_out()

    cases = [(v, m) for _, subsets, models in FIGURES.values() for v in subsets for m in models]
    return Comparison(study, dict(progress(map(run, cases), len(cases), "models")))


def draw(comparison: Comparison, cohort: Cohort, folder: Path) -> None:
    """The dashed line is the accuracy of always naming the larger class."""
    majority = 100 * cohort.labels.value_counts(normalize=True).max()
    palette = colours(MODELS)
    for number, (heading, subsets, models) in FIGURES.items():
        table = pd.DataFrame(
            {"views": title(views), "model": model, **comparison.scores((views, model))}
            for views in subsets
            for model in models
        )
        figure = Figure(figsize=(8, 4.6))
        axes = figure.subplots()
        line = axes.axhline(majority, color=INK, linestyle="--", linewidth=0.8)
        if len(subsets) > 1:
            accuracy_bars(axes, table, "views", "model", palette)
            handles = axes.get_legend_handles_labels()[0]
            axes.set_xlabel("Views")
        else:
            names = table["model"].replace(DSC, "GSSL, optimised weights")
            labelled = table.assign(name=[fill(name, 16) for name in names])
            accuracy_bars(axes, labelled, "name", "model", palette)
            handles = []
            axes.set_xlabel("Method")
        line.set_label("Always the larger class")
        figure.legend(handles=[*handles, line], loc="outside lower center", ncols=3)
        publish(figure, table, folder / f"fig{number}", f"Fig. {number}. {heading}", cohort.note)
