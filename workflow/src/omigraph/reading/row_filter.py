"""The rows of a view's table that its `filter` and `ignore_rows` leave out."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.layout import Table
from omigraph.reading.patterns import expression


class RowFilter:
    """`names` is the column of row names, if there is one. `dropped` counts rows by reason."""

    def __init__(self, table: Table, view: Mapping[str, Any], names: int | None = None) -> None:
        self.dropped: Counter[str] = Counter()
        self._tests = [
            (
                table.position(name),
                _any_of(values, re.IGNORECASE),
                key == "keep",
                f"column {name!r}",
            )
            for key, conditions in view.get("filter", {}).items()
            for name, values in conditions.items()
        ]
        if names is not None and (ignored := view.get("ignore_rows")):
            self._tests.append((names, _any_of(ignored), False, f"name ({listing(ignored)})"))
        self.columns = [column for column, *_ in self._tests]

    def keeps(self, cells: Sequence[str]) -> bool:
        """Whether to read the row."""
        for column, values, wanted, reason in self._tests:
            if bool(values.fullmatch(cells[column])) != wanted:
                self.dropped[reason] += 1
                return False
        return True

    def mask(self, block: pd.DataFrame) -> np.ndarray:
        """`keeps` for each row of a block from `Table.column_blocks`."""
        keep = np.ones(len(block), bool)
        for column, values, wanted, reason in self._tests:
            codes, levels = pd.factorize(block[column])
            fails = np.array([bool(values.fullmatch(level)) != wanted for level in levels], bool)
            self.dropped[reason] += int((keep & fails[codes]).sum())
            keep &= ~fails[codes]
        return keep


def filter_notes(path: str, dropped: Counter[str], left: int) -> list[str]:
    """What QC says of the rows that were left out. Some must be `left`."""
    if not left:
        raise InputError(
            f"{path}: the view's `filter` and `ignore_rows` leave no row. Loosen them."
        )
    return [f"Rows left out by {reason}: {count:,}." for reason, count in dropped.items() if count]


def _any_of(values: Any, flags: int = 0) -> re.Pattern[str]:
    listed = values if isinstance(values, list) else [values]
    return re.compile(
        "|".join(f"(?:{expression(str(v)).pattern})" for v in listed) or "(?!)", flags
    )
