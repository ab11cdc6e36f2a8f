"""Tables that describe samples or features, as text. A column's use decides its type later."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, suggestion
from omigraph.reading.formats import format_of
from omigraph.reading.frames import as_text
from omigraph.reading.layout import open_table
from omigraph.reading.numbers import MISSING
from omigraph.reading.text import lines


def read_text_table(source: Mapping[str, Any]) -> pd.DataFrame:
    """Every cell as written. `attrs` holds the `path` and the `separator`."""
    path, separator = source["path"], "\t"
    match format_of(source):
        case "anndata":
            from omigraph.reading.anndata_files import anndata_samples

            frame = as_text(anndata_samples(path))
        case "parquet":
            from omigraph.reading.parquet import parquet_frame

            frame = as_text(parquet_frame(path))
        case "geo" | "gct" as name:
            from omigraph.reading.portals import gct_samples, geo_samples

            frame = as_text(geo_samples(path) if name == "geo" else gct_samples(path))
        case _:
            table = open_table(path, lines(path, source.get("sheet")))
            frame = pd.DataFrame([cells for _, cells in table.rows()], columns=table.header)
            separator = table.separator
    frame.attrs = {"path": path, "separator": separator}
    return frame


def column_of(table: pd.DataFrame, name: str) -> pd.Series:
    """The column's cells. A name that is absent, or used for two different columns, is refused."""
    path = table.attrs["path"]
    if name not in table:
        raise InputError(f"{path} has no column {name!r}. {suggestion(name, table.columns)}")
    found = table.loc[:, table.columns == name]
    if found.ne(found.iloc[:, 0], axis=0).any(axis=None):
        raise InputError(f"{path} has different columns that are all called {name!r}. Rename them.")
    return found.iloc[:, 0]


def filled(cells: pd.Series) -> pd.Series:
    """The cells, with NaN for those that are missing."""
    return cells.mask(cells.str.lower().isin(MISSING))
