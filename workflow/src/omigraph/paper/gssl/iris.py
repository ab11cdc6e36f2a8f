"""The paper's check of its multi-class form, on Fisher's Iris flowers with 60% of the labels."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from sklearn.datasets import load_iris

from omigraph.classify.splits import label_share
from omigraph.paper.claims import Claim
from omigraph.paper.figures import publish
from omigraph.paper.gssl.drawing import OUR_DEFAULT
from omigraph.paper.gssl.toys import DEFAULT, NO_T_TEST, PUBLISHED, experiment
from omigraph.plots.style import PALETTE

REPORTED = {"training": 5.56, "test": 10.0, "overall": 100 - 92.67}


def reproduce(folder: Path, seed: int, reduced: bool) -> list[Claim]:
    """The paper reports one split; this draws many."""
    values, y = load_iris(return_X_y=True)
    splits, rows = label_share(y, 0.6, range(1, 11 if reduced else 101), seed), []
    for method in (PUBLISHED, DEFAULT):
        classifier = experiment(method, [values], y, NO_T_TEST, seed=seed).learner
        fits = classifier.fit_many([split.labelling(y) for split in splits], 3)
        for split, fit in zip(splits, fits, strict=True):
            wrong = 100.0 * (fit.predicted != y)
            means = wrong[split.train].mean(), wrong[split.test].mean(), wrong.mean()
            rows.append((method, split.repeat, *means))
    table = pd.DataFrame(rows, columns=["method", "split", *REPORTED])
    figure = Figure(figsize=(7.5, 3.8))
    panels = figure.subplots(1, 2, sharey=True)
    titles = {PUBLISHED: "GSSL as published", DEFAULT: OUR_DEFAULT}
    for axes, (method, title) in zip(panels, titles.items(), strict=True):
        errors = table.loc[table["method"] == method, list(REPORTED)]
        axes.boxplot(errors, tick_labels=list(REPORTED), medianprops={"color": PALETTE[0]})
        marks = axes.scatter([1, 2, 3], list(REPORTED.values()), c=PALETTE[1], marker="D", zorder=3)
        axes.set(title=title, xlabel="Samples scored")
    panels[0].set_ylabel(f"Error (%) over {len(splits)} splits")
    figure.legend([marks], ["The paper's split"], loc="outside lower center")
    publish(figure, table, folder / "iris", "Iris, with 60% of the labels", False)
    means = table.groupby("method")[list(REPORTED)].mean()
    wording = "test error {test:.1f}%, training error {training:.1f}%, overall {overall:.1f}%"
    claim = Claim(
        "The multi-class form classifies Iris from 60% of its labels",
        wording.format(**REPORTED),
        wording.format(**means.loc[PUBLISHED]),
        "Iris (real)",
        bool(means.at[PUBLISHED, "test"] <= REPORTED["test"]),
        wording.format(**means.loc[DEFAULT]),
        "the mean test error is no higher than published",
    )
    return [claim]
