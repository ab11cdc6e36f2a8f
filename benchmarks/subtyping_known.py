"""Subtyping where the classes are known, and which data may guide the default's design.

The halves were fixed before the design began. Seeds under 100 design, wherever samples are drawn or
simulated; headline figures come from the confirming sets and from seeds of 100 and more.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

from omigraph import NEMO, FHClust
from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.agreement import adjusted_rand

# The other cohorts design: AML, BIC, KIRC, LUSC, OV, BRCA, golub, khan, glioma, lymphoma,
# stemcells, wisconsin and tumour_types.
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
DRAWS = 5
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


def tasks(data: Path, seed: int, studies: bool = True) -> Iterator[tuple[str, Task]]:
    """Nine studies, Wisconsin, 600 random digits, and six random mixtures of tumour types."""
    if studies:
        yield from ((name, as_task(*read(data / "known" / name))) for name in STUDIES)
        yield "wisconsin", wisconsin()
    frames, digits = read(data / "labelled" / "uci_digits")
    yield "digits", as_task(frames, digits.sample(600, random_state=generator(seed, "digits")))
    frames, types = read(data / "known" / "tumour_types")
    for count in MIXTURES:
        rng = generator(seed, "mixture", count)
        groups = [types[types == name] for name in rng.choice(np.unique(types), count, False)]
        drawn = [g.sample(min(len(g), rng.integers(20, 121)), random_state=rng) for g in groups]
        yield f"mixture of {count}", as_task(frames, pd.concat(drawn))


def half(name: str, seed: int) -> str:
    """Whether a cohort, or a draw, guided the design."""
    drawn = name.startswith(("digits", "mixture"))
    return "confirming" if name in CONFIRMING or (drawn and seed >= 100) else "design"


def known_classes(data: Path, seed: int) -> pd.DataFrame:
    """By task, and as means by half: the ARI at the recommended and the best level, and NEMO's."""
    rows = []
    for draw in range(seed, seed + DRAWS):
        for name, (views, truth) in tasks(data, draw, studies=draw == seed):
            found = FHClust().cluster(views)
            assert found.hierarchy
            classes = truth[found.samples].to_numpy()
            rows.append(
                {
                    "half": half(name, seed),
                    "task": name,
                    "classes": truth.nunique(),
                    "distinct": found.hierarchy.n_distinct,
                    "k": found.k,
                    "right k": found.k == truth.nunique(),
                    "ari": adjusted_rand(found.labels, classes),
                    "best": max(adjusted_rand(level, classes) for level in found.levels().T),
                    "nemo": adjusted_rand(NEMO().cluster(views).labels, classes),
                }
            )
    table = pd.DataFrame(rows).groupby(["half", "task"]).mean()
    means = {name: table.loc[name].mean() for name in table.index.unique("half")}
    return pd.concat([table, pd.concat({"mean": pd.DataFrame(means | {"all": table.mean()}).T})])
