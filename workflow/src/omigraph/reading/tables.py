"""A file as a table of text. A column's use decides its type later."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, suggestion
from omigraph.reading.formats import FORMATS, call, format_of
from omigraph.reading.frames import FrameTable
from omigraph.reading.layout import Table, open_table
from omigraph.reading.numbers import MISSING
from omigraph.reading.text import lines


def table_of(source: Mapping[str, Any]) -> Table:
    """The table in the file of a view, a sample table or an annotation."""
    path = source["path"]
    if frame := FORMATS[format_of(source)].frame:
        return FrameTable.of(path, call(frame, source))
    return open_table(path, lines(path, source.get("sheet")), source.get("header_row"))


def read_text_table(source: Mapping[str, Any]) -> pd.DataFrame:
    """Every cell as written. `attrs` holds the `path` and the `separator`."""
    table = table_of(source)
    frame = pd.DataFrame([cells for _, cells in table.rows()], columns=table.header)
    frame.attrs = {"path": table.path, "separator": table.separator}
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
