"""Tables with a row per measurement, read a few columns at a time, and turned into matrices."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError
from omigraph.reading.formats import require_files
from omigraph.reading.layout import Table
from omigraph.reading.numbers import decimal_mark, missing_words, no_number, number, plain_numbers
from omigraph.reading.patterns import SAMPLE, is_pattern
from omigraph.reading.row_filter import RowFilter
from omigraph.reading.tables import table_of


class Codes(dict[str, int]):
    """Numbers names in the order in which they appear."""

    def of(self, names: pd.Series) -> np.ndarray:
        codes, levels = pd.factorize(names)
        return np.array([self.setdefault(name, len(self)) for name in levels], np.int32)[codes]

    @property
    def names(self) -> np.ndarray:
        return np.array(list(self), str)


class Records:
    """The rows of a view's file, or of all the files of its pattern, in blocks.

    `roles` finds a table's columns, which then go by those names. Those in `numeric` become floats.
    Where the pattern has `{sample}`, that is the `sample`. `samples` numbers every sample that is
    seen, even if `filter` leaves none of its rows, and each block holds those numbers.
    """

    def __init__(
        self,
        view: Mapping[str, Any],
        roles: Callable[[Table], dict[str, int]],
        numeric: tuple[str, ...] = (),
    ) -> None:
        self.view, self.roles, self.numeric = view, roles, numeric
        self.samples = Codes()
        self.dropped: Counter[str] = Counter()

    def __iter__(self) -> Iterator[pd.DataFrame]:
        pattern = self.view["path"]
        for path, sample in (
            require_files(self.view) if is_pattern(pattern) else {pattern: ""}
        ).items():
            table = table_of({**self.view, "path": path})
            roles = self.roles(table)
            rows = RowFilter(table, self.view, roles.get("feature"))
            if not sample and "sample" not in roles:
                raise InputError(
                    f"{path} has no column of sample ids. If each sample has a file of its own, "
                    f"write the view's `path` with {SAMPLE} where the id stands."
                )
            for cells in table.column_blocks(sorted({*roles.values(), *rows.columns})):
                block = pd.DataFrame({role: cells[column] for role, column in roles.items()})
                if sample and (SAMPLE in pattern or "sample" not in roles):
                    block["sample"] = sample
                _require_ids(path, block)
                block["sample"] = self.samples.of(block["sample"])
                block = block[rows.mask(cells)]
                yield block.assign(**{
                    role: column_numbers(table, roles[role], block[role], self.view)
                    for role in self.numeric
                })  # fmt: skip
            self.dropped += rows.dropped


def column_numbers(
    table: Table, column: int, cells: pd.Series, view: Mapping[str, Any]
) -> np.ndarray:
    """The cells of the table's column as floats. Their index gives their lines."""
    some = (row[column] for row in table.head)
    decimal = view.get("decimal") or decimal_mark(some, table.separator, table.path)
    values = plain_numbers(cells.tolist(), decimal, view.get("missing", []))
    if values is not None:
        return values
    codes, levels = pd.factorize(cells)
    absent = missing_words(view)
    parsed = [np.nan if level.lower() in absent else number(level, decimal) for level in levels]
    if None in parsed:
        line = cells.index[(codes == parsed.index(None)).argmax()]
        place = f"{table.path}, line {line}: column {table.header[column]!r}"
        raise no_number(place, cells[line], view)
    return np.array(parsed, float)[codes]


def _require_ids(path: str, block: pd.DataFrame) -> None:
    for line in block.index[block["sample"] == ""]:
        raise InputError(
            f"{path}, line {line}: the row has no sample id. Add it, or remove the row."
        )
