"""Subtyping where the classes are known, and which data may guide the default's design.

The halves were fixed before the design began. Seeds under 100 design, wherever samples are drawn or
simulated; headline figures come from the confirming sets and from seeds of 100 and more.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared

DESIGN = {
    *("AML", "BIC", "KIRC", "LUSC", "OV", "BRCA"),
    *("golub", "khan", "glioma", "lymphoma", "stemcells", "wisconsin", "tumour_types"),
}
CONFIRMING = {"COAD", "GBM", "LIHC", "SKCM", "SARC", "chowdary", "shipp", "sorlie", "body_sites"}
STUDIES = [
    "golub",
    "chowdary",
    "shipp",
    "khan",
    "sorlie",
    "glioma",
    "lymphoma",
    "stemcells",
    "body_sites",
]
MIXTURES = (2, 3, 4, 6, 8, 10)
Task = tuple[list[Prepared], pd.Series]


def read(folder: Path, column: str = "label") -> tuple[dict[str, pd.DataFrame], pd.Series]:
    """A folder's views with samples in rows, and the samples' classes."""
    frames = {
        path.name.split(".")[0]: pd.read_csv(path, sep="\t", index_col=0).T
        for path in sorted(folder.glob("*.tsv.gz"))
    }
    classes = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)[column]
    return frames, classes.rename(index=str)


def as_task(frames: dict[str, pd.DataFrame], classes: pd.Series) -> Task:
    """The samples in `classes`, prepared with the workflow's defaults."""
    views = []
    for name, frame in frames.items():
        frame = frame[frame.index.isin(classes.index)]
        view = View(
            name, frame.index.to_numpy(str), frame.columns.to_numpy(str), frame.to_numpy(float)
        )
        views.append(prepare(view, {"transform": "clr" if name == "counts" else "none"}))
    return views, classes.sort_index()


def wisconsin() -> Task:
    data = load_breast_cancer(as_frame=True).frame.rename(index="biopsy{:03}".format)
    return as_task(
        {name: data.filter(like=name) for name in ("error", "mean", "worst")}, data["target"]
    )


def tasks(data: Path, seed: int) -> Iterator[tuple[str, Task]]:
    """Nine studies, Wisconsin, 600 random digits, and six random mixtures of tumour types."""
    for name in STUDIES:
        yield name, as_task(*read(data / "known" / name))
    yield "wisconsin", wisconsin()
    frames, digits = read(data / "labelled" / "uci_digits")
    yield "digits", as_task(frames, digits.sample(600, random_state=generator(seed, "digits")))
    frames, types = read(data / "known" / "tumour_types")
    for count in MIXTURES:
        rng = generator(seed, "mixture", count)
        groups = [types[types == name] for name in rng.choice(np.unique(types), count, False)]
        drawn = [g.sample(min(len(g), rng.integers(20, 121)), random_state=rng) for g in groups]
        yield f"mixture of {count}", as_task(frames, pd.concat(drawn))
