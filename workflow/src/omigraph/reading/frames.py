"""Tables whose cells have types, as in Parquet and AnnData files."""

from typing import Any

import pandas as pd


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Typed cells as a person would write them: whole numbers with no `.0`, nothing for null."""

    def written(cell: Any) -> str:
        if pd.isna(cell) is True:
            return ""
        return (
            str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()
        )

    return frame.astype(object).map(written)
