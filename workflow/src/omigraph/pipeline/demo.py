"""The demo's input files: a simulated cohort, and the Wisconsin breast cancer set."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from omigraph.core.randomness import generator
from omigraph.simulate import cohort


def write_cohort(views: Mapping[str, pd.DataFrame], samples: pd.DataFrame, folder: Path) -> None:
    """Write <view>.tsv, with features in rows, and samples.tsv."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, view in views.items():
        view.T.to_csv(folder / f"{name}.tsv", sep="\t", index_label="feature", float_format="%.5g")
    samples.to_csv(folder / "samples.tsv", sep="\t", index_label="sample")


def write_simulated(folder: Path) -> None:
    """The simulated cohort. One patient in twenty lacks the miRNA view."""
    simulated = cohort()
    views = {
        **simulated.views,
        "mirna": simulated.views["mirna"].drop(simulated.samples.index[::20]),
    }
    write_cohort(views, simulated.samples, folder)


def write_wisconsin(folder: Path) -> None:
    """scikit-learn's copy of the Wisconsin set as three views, a fifth of the labels hidden."""
    from sklearn.datasets import load_breast_cancer  # slow to import

    data = load_breast_cancer()
    ids = [f"biopsy{number + 1:03}" for number in range(len(data.data))]
    table = pd.DataFrame(data.data, ids, data.feature_names)
    views = {name: table.filter(like=name) for name in ("mean", "error", "worst")}
    hidden = generator(0, "hidden diagnoses").random(len(ids)) < 0.2
    diagnosis = np.where(hidden, "", data.target_names[data.target])
    write_cohort(views, pd.DataFrame({"diagnosis": diagnosis}, ids), folder)
