"""The stored sheet, and what the analyses take from it."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


def save_sheet(sheet: pd.DataFrame, path: str | Path) -> None:
    """Tab-separated, with each column's type in a second header line."""
    types = ["numeric" if dtype.kind == "f" else "text" for dtype in sheet.dtypes]
    top = pd.DataFrame([types], ["type"], sheet.columns, object)
    pd.concat([top, sheet.astype(object)]).to_csv(path, sep="\t", index_label="sample id")


def load_sheet(path: str | Path) -> pd.DataFrame:
    """Indexed by sample id, with floats in numeric columns and text in the others."""
    cells = pd.read_csv(path, sep="\t", dtype=str, na_filter=False)
    cells = cells.set_index(cells.columns[0]).rename_axis("sample")
    sheet = cells.iloc[1:].mask(lambda frame: frame == "")
    return sheet.astype({name: float for name in cells if cells[name].iloc[0] == "numeric"})


def variables(sheet: pd.DataFrame, columns: Iterable[str] | None) -> pd.DataFrame:
    """Those of the columns that the sheet has: new samples may lack some."""
    return sheet[[name for name in dict.fromkeys(columns or []) if name in sheet]]


def outcome_columns(name: str) -> list[str]:
    """The sheet's columns for the time and the event of `survival` or of another endpoint."""
    return [f"{name}: time", f"{name}: event"]


def endpoints(sheet: pd.DataFrame) -> list[str]:
    """The names of the outcomes that the sheet has, `survival` first."""
    names = (column.removesuffix(": event") for column in sheet if column.endswith(": event"))
    return [name for name in names if outcome_columns(name)[0] in sheet]


def survival(sheet: pd.DataFrame, name: str = "survival") -> pd.DataFrame | None:
    """`time` and `event` (1 or 0), with NaN where unknown; None if the sheet lacks that outcome."""
    columns = outcome_columns(name)
    return sheet[columns].set_axis(["time", "event"], axis=1) if columns[0] in sheet else None
