"""The real cohorts that the benchmarks use, from a folder laid out as docs/benchmarks.md says."""

from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared

# Transforms for expression and miRNA, and the column of known subtypes.
TCGA = {
    "AML": ("log1p", "log1p", "fab"),
    "BIC": ("none", "none", "pam50"),
    "COAD": ("rank_normal", "log1p", "tcga_subtype"),
    "GBM": ("none", "none", "verhaak"),
    "KIRC": ("rank_normal", "log1p", "tcga_subtype"),
    "LIHC": ("rank_normal", "log1p", "tcga_subtype"),
    "LUSC": ("rank_normal", "log1p", "tcga_subtype"),
    "SKCM": ("rank_normal", "log1p", "tcga_subtype"),
    "OV": ("log1p", "log1p", "tcga_subtype"),
    "SARC": ("log1p", "log1p", "histological_type"),
}
CLINICAL = [
    "gender",
    "age_at_initial_pathologic_diagnosis",
    *(f"pathologic_{part}" for part in ("T", "N", "M", "stage")),
]


def dataset_config(data: Path, name: str) -> dict[str, Any]:
    """The config's entry for one cohort; `data` holds tcga/ and labelled/."""
    folder = data / ("tcga" if name in TCGA else "labelled") / name
    transforms = dict(zip(("expression", "mirna"), TCGA.get(name, ()), strict=False))
    views = {
        (view := path.name.split(".")[0]): {
            "path": str(path),
            "transform": transforms.get(view, "none"),
        }
        for path in sorted(folder.glob("*.tsv.gz"))
    }
    entry: dict[str, Any] = {"samples": str(folder / "samples.tsv"), "views": views}
    if name not in TCGA:
        return {**entry, "label": "label"}
    columns = sample_table(data, name).columns
    return {
        **entry,
        "survival": {"time": "time", "event": "event", "unit": "days"},
        "clinical": [column for column in CLINICAL if column in columns],
        "known_labels": [TCGA[name][2]],
    }


def sample_table(data: Path, name: str) -> pd.DataFrame:
    """The cohort's annotations, indexed by sample id."""
    path = data / ("tcga" if name in TCGA else "labelled") / name / "samples.tsv"
    return pd.read_csv(path, sep="\t", index_col=0)


def prepared_views(data: Path, name: str, samples: pd.Index | None = None) -> list[Prepared]:
    """The cohort's views, or those of some samples, prepared with the workflow's defaults."""
    prepared = []
    for view, options in dataset_config(data, name)["views"].items():
        frame = pd.read_csv(options["path"], sep="\t", index_col=0).T
        frame = frame if samples is None else frame[frame.index.isin(samples)]
        names = frame.index.to_numpy(str), frame.columns.to_numpy(str)
        prepared.append(prepare(View(view, *names, frame.to_numpy(float)), options))
    return prepared
