"""An omics table: a column of names, perhaps columns that describe them, and numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from omigraph.core.errors import InputError, suggestion
from omigraph.core.parallel import thread_stream
from omigraph.reading import networks
from omigraph.reading.layout import Table, open_table
from omigraph.reading.numbers import (
    MISSING,
    NO_NUMBER,
    TRUTH,
    decimal_mark,
    looks_numeric,
    number,
    plain_numbers,
)
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import lines

# Columns that describe a feature, even where they hold numbers.
DESCRIPTIVE = re.compile(
    r"entrez.*|(ncbi|gene|locus|probe|ensembl)[ _.]?(gene)?[ _.]?id|(hugo|gene)?[ _.]?symbol"
    r"|(gene)?[ _.]?(name|description)|chr(om(osome)?)?|strand|cytoband",
    re.IGNORECASE,
)
# Headers that vouch for a column of names, even of names such as 301.14.
_NAMING = re.compile(r"|.*(id|name|feature|sample|m/?z|mass|ppm|bin)s?", re.IGNORECASE)
BLOCK_CELLS = 250_000
SINGLE_PRECISION_CELLS = 100_000_000

Row = tuple[int, str, str]


def read_matrix(view: Mapping[str, Any]) -> Raw:
    """A delimited table or a worksheet."""
    table = open_table(view["path"], lines(view["path"], view.get("sheet")))
    if networks.is_edge_list(table, view.get("kind")):
        return networks.read_edges(table, view)
    return matrix_of(table, view)


def matrix_of(table: Table, view: Mapping[str, Any], layout: tuple[int, int] | None = None) -> Raw:
    """`layout` gives the column of names and the first of values, if the format fixes them."""
    name_column: int | None
    aside: list[str]
    if layout:
        name_column, columns = layout[0], list(range(layout[1], len(table.header)))
        aside = []
    else:
        name_column, columns, aside = choose_columns(table, view)
    names = np.array([table.header[column] for column in columns], str)
    if not layout and not _NAMING.fullmatch(table.header[0]) and _are_measurements(names):
        raise InputError(
            f"{table.path}: the first row holds values ({names[0]}, ...), not names. Add a header "
            "that names each column."
        )
    corner = "" if name_column is None else table.header[name_column]
    raw = Raw(np.empty(0), np.empty(0), names, corner=corner, set_aside=aside)
    if view.get("kind") == "categorical":
        rows = [cells for _, cells in table.rows()]
        raw.rows = np.array([cells[name_column or 0] for cells in rows], str)
        raw.values, raw.levels = coded(np.array(rows, str)[:, columns])
        return raw
    some = (row[column] for row in table.head[:100] for column in columns[:200])
    decimal = view.get("decimal") or decimal_mark(some, table.separator, table.path)
    blocks = _blocks(_rows(table, name_column, columns), BLOCK_CELLS // len(columns) + 1)
    truthful = cache(lambda: view.get("kind") == "binary" or _has_truth_values(table))
    row_names: list[str] = []
    parts: list[np.ndarray] = []
    for block, values in thread_stream(lambda rows: (rows, _plain(rows, decimal)), blocks):
        row_names += [name for _, name, _ in block]
        require_size(table.path, len(row_names), len(columns))
        if values is None:
            values = _cell_by_cell(table.path, block, names, decimal, TRUTH if truthful() else {})
        parts.append(values.reshape(len(block), len(names)))
        if len(row_names) * len(columns) > SINGLE_PRECISION_CELLS:
            parts = [part.astype(np.float32, copy=False) for part in parts]
    raw.rows, raw.values = np.array(row_names, str), np.concatenate(parts)
    return _without_margins(raw)


def _without_margins(raw: Raw) -> Raw:
    """Drops what a spreadsheet adds: a row of units under the header, and a row of totals."""
    values = raw.values
    units = not raw.rows[0] and bool(np.isnan(values[0]).all())
    totals = re.fullmatch(r"(grand )?totals?|sum", raw.rows[-1], re.IGNORECASE) is not None
    totals = totals and np.allclose(values[-1], np.nansum(values[:-1], axis=0), 1e-3, 0.01)
    kept = slice(int(units), len(values) - totals)
    notes = ["The last row holds totals, and was not read."] * totals
    return replace(raw, rows=raw.rows[kept], values=values[kept], notes=notes)


def coded(cells: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Text cells as positions among their distinct values, with NaN for what is missing."""
    levels, codes = np.unique(cells, return_inverse=True)
    missing = np.array([level.lower() in MISSING for level in levels])
    return np.where(missing[codes], np.nan, codes).reshape(cells.shape), levels.tolist()


def choose_columns(
    table: Table, view: Mapping[str, Any]
) -> tuple[int | None, list[int], list[str]]:
    """The column of row names, the columns of values, and the names of those set aside."""
    header, ignored = table.header, view.get("ignore_columns", [])
    for name in [*ignored, *([view["id_column"]] if "id_column" in view else [])]:
        if name not in header:
            raise InputError(f"{table.path} has no column {name!r}. {suggestion(name, header)}")
    cells = [list(column) for column in zip(*table.head, strict=True)] or [[]] * len(header)
    names: int | None = header.index(view["id_column"]) if "id_column" in view else 0
    if "id_column" not in view and not _NAMING.fullmatch(header[0]) and _are_measurements(cells[0]):
        names = next((column for column, some in enumerate(cells) if _are_names(some)), None)
    elif "id_column" not in view and len(header) > 2 and is_row_number(header[0], cells[0]):
        names = int(_are_names(cells[1]))
    others = [
        column
        for column, name in enumerate(header)
        if column != names and name not in ignored and (name or (column and any(cells[column])))
    ]
    text = view.get("kind") != "categorical"
    aside = [
        column
        for column in others
        if DESCRIPTIVE.fullmatch(header[column]) or (text and _is_text(cells[column]))
    ]
    if len(aside) == len(others) or len(aside) > max(len(others) / 2, 12):
        found = f" ({cells[aside[-1]][0]!r} in column {header[aside[-1]]!r})" if aside else ""
        raise InputError(
            f"{table.path} has text{found} where columns of numbers should be. Separate cells "
            "with tabs, commas or semicolons under one header line; or, if the values are "
            "categories, set `kind: categorical`."
        )
    skipped = set(aside)
    return names, [c for c in others if c not in skipped], [header[c] for c in aside]


def is_row_number(name: str, cells: Sequence[str]) -> bool:
    """Whether the column is the nameless counter that R and pandas write."""
    return name in ("", "X", "Unnamed: 0") and all(cell.isdigit() for cell in cells)


def _has_truth_values(table: Table) -> bool:
    """Whether some row or column is all yes and no. A lone `no` among numbers is a fault."""
    rows = [row[1:] for row in table.head]
    series = ({cell.lower() for cell in cells[:40]} for cells in (*rows, *zip(*rows, strict=True)))
    return any(cells & TRUTH.keys() and cells <= NO_NUMBER.union(TRUTH) for cells in series)


def _are_names(cells: Sequence[str]) -> bool:
    return _is_text(cells) and len(set(cells)) > 0.9 * len(cells)


def _is_text(cells: Sequence[str]) -> bool:
    if cells and looks_numeric(cells[0]) and looks_numeric(cells[-1]):
        return False
    filled = [c for c in cells[:40] if c.lower() not in NO_NUMBER and c.lower() not in TRUTH]
    return 2 * sum(not looks_numeric(c) and number(c) is None for c in filled) > max(len(filled), 1)


def _are_measurements(cells: Iterable[str]) -> bool:
    """Numbers with decimals in no order, as opposed to names such as masses or wavelengths."""
    values = [number(cell.replace(",", ".")) for cell in cells]
    if None in values or len(values) < 4:
        return False
    known = np.array(values, float)
    known = known[np.isfinite(known)]
    steps = np.sign(np.diff(known))
    return bool((known % 1 != 0).sum() > len(known) / 2 and abs(steps.sum()) < 0.8 * len(steps))


def _rows(table: Table, name_column: int | None, columns: list[int]) -> Iterator[Row]:
    """Each row's line number, its name, and its values, one to a line."""
    mark, lead = table.separator, columns[0] + table.margin
    in_one_run = columns == list(range(columns[0], len(table.header)))
    before = re.compile(
        f'(?:(?:"[^"]*"|[^"{mark}]{"+" if mark == " " else "*"})[{mark}]){{{lead}}}'
    )
    for count, (line_number, line) in enumerate(table.body, 1):
        start = before.match(line) if in_one_run else None
        rest = line[start.end() :] if start else '"'
        if start and '"' not in rest and rest.count(mark) == len(columns) - 1:
            cells = table.leading(start[0])
            values = rest.replace(mark, "\n")
        else:
            cells = table.cells(line_number, line)
            values = "\n".join(cells[column] for column in columns)
        yield line_number, f"row {count}" if name_column is None else cells[name_column], values


def _blocks(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while block := list(islice(rows, size)):
        yield block


def _plain(block: list[Row], decimal: str) -> np.ndarray | None:
    return plain_numbers([text for _, _, text in block], decimal)


def _cell_by_cell(
    path: str, block: list[Row], names: np.ndarray, decimal: str, truth: Mapping[str, float]
) -> np.ndarray:
    values = np.empty((len(block), len(names)))
    for row, (line_number, name, text) in enumerate(block):
        for column, cell in enumerate(text.split("\n")):
            value = truth.get(cell.strip().lower(), number(cell, decimal))
            if value is None:
                raise InputError(
                    f"{path}, line {line_number}: row {name!r}, column {str(names[column])!r} has "
                    f"{cell!r}, which is not a number. Correct it, or write NA if it is missing."
                )
            values[row, column] = value
    return values
