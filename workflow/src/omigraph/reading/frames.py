"""Tables whose cells have types, as in Parquet, R and AnnData files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from omigraph.core.parallel import blocks
from omigraph.reading.headers import flattened
from omigraph.reading.layout import Table

HEAD_CELLS = 2_000_000
BLOCK_ROWS = 100_000


@dataclass(frozen=True)
class FrameTable(Table):
    """A DataFrame that is read as a delimited table is. Its rows count as lines."""

    frame: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def of(cls, path: str, frame: pd.DataFrame) -> "FrameTable":
        top = frame.head(min(40, max(HEAD_CELLS // max(frame.shape[1], 1), 4))).to_numpy(object)
        head = [list(map(_written, row)) for row in top]
        return cls(path, "\t", list(map(str, frame)), head, iter([]), frame=frame)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, row in enumerate(self.frame.to_numpy(object), 1):
            yield number, list(map(_written, row))

    def column_blocks(self, columns: Sequence[int]) -> Iterator[pd.DataFrame]:
        for rows in blocks(len(self.frame), BLOCK_ROWS):
            part = self.frame.iloc[rows, list(columns)].astype(object).map(_written)
            yield part.set_axis(list(columns), axis=1).set_axis(
                range(rows.start + 1, rows.stop + 1)
            )


def with_names(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with one name for each column, and its own index as the first column."""
    frame = frame.set_axis(_names(frame.columns), axis=1, copy=False)
    if frame.index.name or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.set_axis(_names(frame.index), copy=False).rename_axis(frame.index.name)
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    return frame


def _names(index: pd.Index) -> list[str]:
    levels = [list(map(_written, index.get_level_values(n))) for n in range(index.nlevels)]
    return flattened(levels) if len(levels) > 1 else levels[0]


def _written(cell: Any) -> str:
    """A cell as a person would write it: a whole number with no `.0`, and nothing for null."""
    if pd.isna(cell) is True:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()
