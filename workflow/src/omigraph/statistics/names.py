"""The user's names for the subtypes, beside their numbers."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError


def group_name(group: object, names: Mapping[Any, str] | None = None) -> str:
    """What `names` calls a group. Otherwise a number is a subtype, and text is its own name."""
    return (names or {}).get(group, group if isinstance(group, str) else f"Subtype {group}")


def named(table: pd.DataFrame, names: Mapping[int, str]) -> pd.DataFrame:
    """The table with a name after each column of cluster numbers, such as `cluster_name`."""
    if len(set(names.values())) < len(names):
        raise InputError("Config: `subtype.names` gives two subtypes one name. Make them differ.")
    if not names:
        return table
    table = table.copy()
    numbers = {
        column: table[column] for column in ("cluster", "other", "marker_of") if column in table
    }
    if "hazard_ratio" in table:
        own = table["variable"] == "cluster"
        numbers = {column: table[column].where(own) for column in ("level", "reference")}
    for column, cells in numbers.items():
        shown = {cell: group_name(int(cell), names) for cell in cells.dropna().unique()}
        table.insert(table.columns.get_loc(column) + 1, f"{column}_name", cells.map(shown))
    return table
