"""R's matrices and data frames, in .rds and .RData files."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import rdata
import xarray

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.reading.frames import with_names
from omigraph.reading.text import reading


def r_frame(source: Mapping[str, Any]) -> pd.DataFrame:
    """The file's only table, or the one that `object` names, with row names as its first column."""
    path = source["path"]
    with reading(path, "R data"), warnings.catch_warnings(action="ignore"):
        tables = _tables(rdata.read_rds(path, default_encoding="utf8"))
    name = source.get("object")
    if not tables:
        raise InputError(
            f"{path} holds no data frame, and no matrix with row and column names. In R, save one, "
            'as in saveRDS(as.matrix(assay(x)), "values.rds") for a SummarizedExperiment.'
        )
    if name is None and len(tables) > 1:
        raise InputError(f"{path} holds {listing(tables, 20)}. Choose one with `object`.")
    if name is not None and name not in tables:
        raise InputError(f"{path} holds no table {name!r}. {suggestion(name, tables)}")
    frame = tables[name or next(iter(tables))]
    if frame.index.dtype.kind == "i" and np.array_equal(frame.index, range(1, len(frame) + 1)):
        frame = frame.reset_index(drop=True)  # R's own row numbers
    return with_names(frame)


def _tables(node: Any, name: str = "") -> dict[str, pd.DataFrame]:
    """By name. A member of a list is called `list$member`, as in R."""
    if isinstance(node, Mapping):
        parts = (_tables(member, f"{name}${key}".lstrip("$")) for key, member in node.items())
        return {key: table for part in parts for key, table in part.items()}
    if isinstance(node, xarray.DataArray) and node.ndim == len(node.coords) == 2:
        node = node.to_pandas().rename_axis(index=None)
    return {name: node} if isinstance(node, pd.DataFrame) else {}
