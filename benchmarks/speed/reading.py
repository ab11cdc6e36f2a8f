"""Reading a gzipped table of simulated values, in either orientation."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed.case import Case
from omigraph.reading.views import read_view


def table(rows: int, columns: int) -> tuple[str, tempfile.TemporaryDirectory]:
    """The file, and its folder, which lasts as long as it is held."""
    folder, rng = tempfile.TemporaryDirectory(), np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(8, 2, (rows, columns)).round(4)).add_prefix("c")
    path = str(Path(folder.name, "view.tsv.gz"))
    frame = frame.add_prefix("r", axis=0).mask(rng.random(frame.shape) < 0.01)
    frame.to_csv(path, sep="\t", na_rep="NA", compression={"method": "gzip", "compresslevel": 4})
    return path, folder


def ours(given: tuple) -> np.ndarray:
    return read_view("view", {"path": given[0]}).values


def theirs(given: tuple) -> np.ndarray:
    return pd.read_csv(given[0], sep="\t", index_col=0).to_numpy()


CASES = [
    Case(
        f"Reading {rows:,} rows x {columns:,} columns, gzipped",
        "pandas.read_csv",
        required,
        partial(table, rows, columns),
        ours,
        theirs,
        partial(np.allclose, equal_nan=True),
    )
    for rows, columns, required in ((20_000, 500, 1), (500, 20_000, 1), (1000, 200, 0))
]
