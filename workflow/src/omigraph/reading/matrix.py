"""A wide table's values: a column of names, perhaps columns that describe them, and numbers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import listing
from omigraph.core.parallel import thread_stream
from omigraph.reading.columns import Columns
from omigraph.reading.frames import FrameTable
from omigraph.reading.layout import Table
from omigraph.reading.numbers import (
    MISSING,
    NO_NUMBER,
    TRUTH,
    decimal_mark,
    missing_words,
    no_number,
    number,
    plain_numbers,
)
from omigraph.reading.precision import Collector
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.row_filter import RowFilter, filter_notes

BLOCK_CELLS = 250_000
_TOTAL = re.compile(r"(grand )?totals?([ _.](counts|reads))?|sum|lib(rary)?[ _.]?size|depth", re.I)

# A line's number, its cells up to the last that is read as text, its values, and what parts them.
Row = tuple[int, list[str], str, str]


def matrix_of(table: Table, view: Mapping[str, Any], columns: Columns) -> Raw:
    """The chosen columns of the rows that the view's `filter` and `ignore_rows` leave."""
    rows = RowFilter(table, view, columns.names)
    text = {columns.names or 0, columns.symbols or 0, *rows.columns}
    if view.get("kind") == "categorical":
        raw, about = _categories(table, view, columns, rows)
    elif isinstance(table, FrameTable):
        raw, about = _typed(table, view, columns, rows, sorted(text))
    else:
        raw, about = _streamed(table, view, columns, rows, sorted(text))
    raw.notes += filter_notes(table.path, rows.dropped, len(about))
    raw.rows = np.array([f"row {n + 1}" for n in range(len(about))] * (columns.names is None), str)
    if columns.names is not None:
        raw.rows, raw.corner = about[columns.names].to_numpy(str), table.header[columns.names]
    if columns.symbols is not None:
        raw.annotation = {"rows": {"symbol": about[columns.symbols].to_numpy(str)}}
    raw.set_aside = columns.aside
    return without_margins(raw, bool(rows.dropped.total()))


def _unnamed(values: np.ndarray, columns: Columns, **more: Any) -> Raw:
    return Raw(values, np.empty(0), np.array(columns.labels, str), **more)


def _categories(
    table: Table, view: Mapping[str, Any], columns: Columns, rows: RowFilter
) -> tuple[Raw, pd.DataFrame]:
    """Text cells as positions among their distinct values, with NaN for what is missing."""
    kept = [cells for _, cells in table.rows() if rows.keeps(cells)]
    about = pd.DataFrame(kept, columns=range(len(table.header)))
    cells = about[columns.values].to_numpy(str)
    levels, codes = np.unique(cells, return_inverse=True)
    absent = MISSING | {str(code).lower() for code in view.get("missing", [])}
    missing = np.array([level.lower() in absent for level in levels], bool)
    values = np.where(missing[codes], np.nan, codes).reshape(cells.shape)
    return _unnamed(values, columns, levels=levels.tolist()), about


def _typed(
    table: FrameTable, view: Mapping[str, Any], columns: Columns, rows: RowFilter, text: list[int]
) -> tuple[Raw, pd.DataFrame]:
    about = pd.concat([pd.DataFrame(columns=text), *table.column_blocks(text)])
    keep = rows.mask(about)
    about, frame = (
        about[keep],
        table.frame.iloc[slice(None) if keep.all() else keep, columns.values],
    )
    frame = frame.set_axis(range(frame.shape[1]), axis=1, copy=False)
    for at, cells in frame.select_dtypes(exclude=["number", "bool"]).items():
        words = cells.astype(str).str.lower()
        frame[at] = pd.to_numeric(cells.astype(object), errors="coerce")
        wrong = frame[at].isna() & cells.notna() & ~words.isin([*NO_NUMBER, *missing_words(view)])
        if wrong.any():
            row = about[columns.names or 0].iloc[wrong.argmax()]
            place = f"{table.path}: row {row!r}, column {columns.labels[at]!r}"
            raise no_number(place, str(cells[wrong].iloc[0]), view)
    single = set(frame.dtypes) == {np.dtype(np.float32)}
    return _unnamed(
        frame.to_numpy(np.float32 if single else float, na_value=np.nan), columns
    ), about


def _streamed(
    table: Table, view: Mapping[str, Any], columns: Columns, rows: RowFilter, text: list[int]
) -> tuple[Raw, pd.DataFrame]:
    some = (row[column] for row in table.head[:100] for column in columns.values[:200])
    decimal = view.get("decimal") or decimal_mark(some, table.separator, table.path)
    kept = _rows(table, columns.values, text[-1])
    kept = (row for row in kept if rows.keeps(row[1])) if rows.columns else kept
    blocks = iter(lambda: list(islice(kept, BLOCK_CELLS // len(columns.values) + 1)), [])
    truthful = cache(lambda: view.get("kind") == "binary" or _has_truth_values(table, columns))

    def parsed(block: list[Row]) -> tuple[list[Row], np.ndarray | None]:
        mark = block[0][3] if len({row[3] for row in block}) == 1 else "\n"
        texts = [text if own == mark else text.replace(own, mark) for _, _, text, own in block]
        return block, plain_numbers(texts, decimal, view.get("missing", []), mark)

    about: dict[int, list[str]] = {column: [] for column in text}
    collector, count = Collector(), 0
    for block, values in thread_stream(parsed, blocks):
        for column, cells in about.items():
            cells.extend(row[1][column] for row in block)
        require_size(table.path, count := count + len(block), len(columns.values))
        if values is None:
            known = (TRUTH if truthful() else {}) | dict.fromkeys(missing_words(view), np.nan)
            values = _cell_by_cell(table, view, columns, block, decimal, known)
        collector.add(values)
    notes = ["So large a view is held in single precision, which keeps 7 digits."]
    values = collector.values().reshape(count, len(columns.values))
    return _unnamed(values, columns, notes=notes * collector.rounded), pd.DataFrame(about)


def without_margins(raw: Raw, filtered: bool = False) -> Raw:
    """Drops what a spreadsheet adds: an unnamed row of units or codes, totals, and footnotes.

    If rows were `filtered` out, the totals cannot be checked.
    """
    values = raw.values

    def is_total(row: int) -> bool:
        if len(values) < 3 or not _TOTAL.fullmatch(raw.rows[row]):
            return False
        return filtered or np.allclose(2 * values[row], np.nansum(values, axis=0), 1e-3, 0.02)

    def is_footnote(row: int) -> bool:
        name, usual = raw.rows[row], raw.rows[row // 2]
        prose = name.count(" ") > usual.count(" ") or name.startswith("*")
        return prose and np.isnan(values[row]).all()

    first, end = is_total(0), len(values)
    while end > 1 and is_footnote(end - 1):
        end -= 1
    if len(values) > 1 and not raw.rows[0]:
        fractions = (np.nan_to_num(values[:2]) % 1).any(axis=1).tolist()
        first = np.isnan(values[0]).all() or (raw.rows[1] and fractions == [False, True])
    kept = slice(int(bool(first)), end - is_total(end - 1))
    left = [*raw.rows[: kept.start], *raw.rows[kept.stop :]]
    note = f"Rows left out (totals, footnotes, or part of the header): {listing(left)}."
    notes = raw.notes + [note] * bool(left)
    about = {side: {"symbol": known["symbol"][kept]} for side, known in raw.annotation.items()}
    return replace(raw, rows=raw.rows[kept], values=values[kept], annotation=about, notes=notes)


def _has_truth_values(table: Table, columns: Columns) -> bool:
    """Whether some row or column is all yes and no. A lone `no` among numbers is a fault."""
    rows = [[row[column] for column in columns.values] for row in table.head]
    series = ({cell.lower() for cell in cells[:40]} for cells in (*rows, *zip(*rows, strict=True)))
    return any(cells & TRUTH.keys() and cells <= NO_NUMBER.union(TRUTH) for cells in series)


def _rows(table: Table, columns: list[int], last_text: int) -> Iterator[Row]:
    """Where the values fill the rest of a line, it is not split into cells."""
    mark, lead = table.separator, columns[0] + table.margin
    in_one_run = last_text < columns[0] and columns == list(range(columns[0], len(table.header)))
    before = re.compile(
        f'(?:(?:"[^"]*"|[^"{mark}]{"+" if mark == " " else "*"})[{mark}]){{{lead}}}'
    )
    for line_number, line in table.body:
        start = before.match(line) if in_one_run else None
        rest = line[start.end() :] if start else '"'
        if start and '"' not in rest and rest.count(mark) == len(columns) - 1:
            yield line_number, table.leading(start[0]), rest, mark
        else:
            cells = table.cells(line_number, line)
            yield line_number, cells, "\n".join([cells[column] for column in columns]), "\n"


def _cell_by_cell(
    table: Table,
    view: Mapping[str, Any],
    columns: Columns,
    block: list[Row],
    decimal: str,
    known: Mapping[str, float],
) -> np.ndarray:
    values = []
    for line_number, cells, text, mark in block:
        for column, cell in zip(columns.values, text.split(mark), strict=True):
            if (value := known.get(cell.strip().lower(), number(cell, decimal))) is None:
                place = f"row {cells[columns.names or 0]!r}, column {table.header[column]!r}"
                raise no_number(f"{table.path}, line {line_number}: {place}", cell, view)
            values.append(value)
    return np.array(values)
