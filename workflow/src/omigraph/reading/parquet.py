"""Parquet tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import parquet

from omigraph.core.errors import InputError
from omigraph.reading.frames import as_text
from omigraph.reading.layout import Table
from omigraph.reading.matrix import choose_columns, coded
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import reading


def parquet_frame(path: str) -> pd.DataFrame:
    """The table, with a stored index as its first column."""
    with reading(path, "Parquet"):
        shape = parquet.read_metadata(path)
        require_size(path, shape.num_rows, shape.num_columns)
        frame = pd.read_parquet(path)
    if frame.index.name or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    return frame.rename(columns=str)


def read_parquet(view: Mapping[str, Any]) -> Raw:
    path = view["path"]
    frame = parquet_frame(path)
    head = as_text(frame.head(40)).to_numpy().tolist()
    names, columns, aside = choose_columns(Table(path, "\t", list(frame), head, iter([])), view)
    rows = frame.index if names is None else as_text(frame.iloc[:, [names]]).iloc[:, 0]
    corner, frame = "" if names is None else frame.columns[names], frame.iloc[:, columns]
    raw = Raw(np.empty(0), rows.to_numpy(str), frame.columns.to_numpy(str), corner=corner)
    raw.set_aside = aside
    if view.get("kind") == "categorical":
        raw.values, raw.levels = coded(as_text(frame).to_numpy(str))
        return raw
    for name, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        if (text := pd.to_numeric(column, errors="coerce").isna() & column.notna()).any():
            raise InputError(
                f"{path}: row {str(raw.rows[text.argmax()])!r}, column {name!r} has "
                f"{column[text].iloc[0]!r}, which is not a number. Correct it, or make it null."
            )
    single = set(frame.dtypes) == {np.dtype(np.float32)}
    raw.values = frame.to_numpy(np.float32 if single else float, na_value=np.nan)
    return raw
