"""The reading stage, from a dataset's settings to views, sheet and QC, without Snakemake."""

import json
import tempfile
from dataclasses import dataclass

import numpy as np
import pandas as pd

from omigraph.core.storage import save_arrays
from omigraph.pipeline.config import regressed, resolve
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.quality import quality
from omigraph.reading.alignment import Axes, align
from omigraph.reading.annotations import load_sheet, save_sheet
from omigraph.reading.cohort import view_of
from omigraph.reading.sheet import build_sheet
from omigraph.reading.views import read_view


@dataclass
class Cohort:
    settings: dict
    views: dict
    sheet: pd.DataFrame
    samples: pd.DataFrame
    qc: pd.DataFrame

    def frame(self, name="v"):
        view = self.views[name]
        values = view.values.toarray() if view.kind == "similarity" else view.values
        return pd.DataFrame(values, view.samples.astype(object), view.features.astype(object))

    def prepared(self):
        removed = self.sheet[list(self.settings["regress_out"])]
        return [prepare(v, self.settings["views"][n], removed) for n, v in self.views.items()]


def read(views, **settings):
    """`views` is one view's path or settings, which is then called `v`, or such things by name."""
    if not isinstance(views, dict) or "path" in views:
        views = {"v": views}
    views = {name: v if isinstance(v, dict) else {"path": v} for name, v in views.items()}
    given = json.loads(json.dumps({"views": views, **settings}, default=str))
    dataset = resolve({"datasets": {"d": given}})["datasets"]["d"]
    dataset["regress_out"] = regressed(dataset)
    raws = [read_view(name, view) for name, view in dataset["views"].items()]
    with tempfile.TemporaryDirectory() as folder:
        for raw in raws:
            save_arrays(raw, f"{folder}/{raw.name}.npz")
        alignment = align([Axes.load(f"{folder}/{raw.name}.npz") for raw in raws], dataset)
        save_sheet(build_sheet(dataset, alignment, extras=True), f"{folder}/sheet")
        sheet = load_sheet(f"{folder}/sheet")
    loaded = {raw.name: view_of(raw, alignment) for raw in raws}
    samples, qc = quality(loaded.values(), alignment, dataset["views"])
    return Cohort(dataset, loaded, sheet, samples.set_index("sample"), qc.set_index("view"))


def matrix(samples=6, features=5, seed=0, prefix="g"):
    """Samples in rows; `samples` is their number or their ids."""
    ids = [f"s{n}" for n in range(samples)] if isinstance(samples, int) else samples
    values = np.random.default_rng(seed).normal(size=(len(ids), features)).round(4)
    return pd.DataFrame(values, ids, [f"{prefix}{n}" for n in range(features)])


def saved(frame, path, **options):
    """Writes a view with its samples in columns."""
    frame.T.to_csv(path, **{"sep": "\t", "index_label": "feature", **options})
    return path


def text(path, content):
    path.write_bytes(content.encode())
    return path
