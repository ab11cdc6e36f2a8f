"""Small views and sample tables for tests, and a short way to read them."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import yaml

from omigraph.data.dataset import Dataset
from omigraph.pipeline.config import resolve
from omigraph.preprocessing.overview import overview
from omigraph.preprocessing.preprocessor import Preprocessor
from omigraph.preprocessing.quality import quality
from omigraph.reading.dataset import read_aligned


@dataclass
class Cohort:
    data: Dataset
    samples: pd.DataFrame
    qc: pd.DataFrame
    overview: str

    @property
    def views(self):
        return {view.name: view for view in self.data.matrices}

    @property
    def sheet(self):
        return self.data.samples

    def frame(self, name="v"):
        view = self.views[name]
        values = view.values.toarray() if view.kind == "similarity" else view.values
        return pd.DataFrame(values, view.samples.astype(object), view.features.astype(object))

    def prepared(self):
        return Preprocessor().fit(self.data).views_


def read(views, **settings):
    """`views` is one view's path or settings, which is then called `v`, or such things by name."""
    if not isinstance(views, dict) or "path" in views:
        views = {"v": views}
    views = {name: v if isinstance(v, dict) else {"path": v} for name, v in views.items()}
    given = json.loads(json.dumps({"views": views, **settings}, default=str))
    settings = resolve({"datasets": {"d": given}})["datasets"]["d"]
    data, alignment = read_aligned(settings)
    samples, qc = quality(data.matrices, alignment, data.options)
    shown = overview("d", qc, samples, data.sheet, settings)
    return Cohort(data, samples.set_index("sample"), qc.set_index("view"), shown)


def advice(error):
    """The first line for the config that an error prints."""
    return yaml.safe_load(re.search(r"`(\w+: [^`]+)`", str(error))[1])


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
