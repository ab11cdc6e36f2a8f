"""One table per sample: a column of values, or a square matrix of connections."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.data.view import distinct
from omigraph.reading.columns import (
    Columns,
    are_measurements,
    choose_columns,
    is_text,
    name_column,
    symbol_column,
)
from omigraph.reading.formats import require_files
from omigraph.reading.layout import Table
from omigraph.reading.matrix import matrix_of, without_margins
from omigraph.reading.numbers import number
from omigraph.reading.precision import Collector
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.records import column_numbers
from omigraph.reading.row_filter import RowFilter, filter_notes
from omigraph.reading.tables import table_of
from omigraph.reading.words import DESCRIPTIVE, POSITIONAL, quantities


def read_per_sample(view: Mapping[str, Any]) -> Raw:
    """Features are matched by name. One that a file lacks is missing there, or `absent`."""
    files = require_files(view)
    first = _opened(next(iter(files)), view)
    numeric = [at for at, cells in enumerate(zip(*first.head, strict=True)) if not is_text(cells)]
    if "value_column" not in view and len(numeric) > 2 and _is_square(first, view):
        return _connections(files, view)
    features, symbols = pd.Index([], object), pd.Series([], dtype=object)
    collector, widths, dropped = Collector(), [], Counter[str]()
    last, places = np.empty(0), np.empty(0, int)
    keys_at = _name_columns(first, view)
    column = first.header[_value_column(first, view, keys_at)]
    for path in files:
        table = _opened(path, view)
        own = _name_columns(table, view)[0]
        named = [own + step for step in range(len(keys_at))]
        value = _value_column(table, view, named)
        if quantities(table.header[value]) != quantities(column):
            raise InputError(
                f"{path} holds {table.header[value]!r}, but {first.path} holds {column!r}. Give "
                "the same quantity for every sample."
            )
        rows = _one_column(table, view, named, value, dropped)
        if not np.array_equal(rows["name"], last):
            last, keys = rows["name"].to_numpy(), distinct(rows["name"].to_numpy())
            new = ~pd.Index(keys).isin(features)
            features = features.append(pd.Index(keys[new], object))
            symbols = pd.concat([symbols, rows["symbol"][new].set_axis(last[new])])
            places = features.get_indexer(keys)
            require_size(view["path"], len(files), len(features))
        values = np.full(len(features), float(view.get("absent", np.nan)))
        values[places] = rows["value"]
        collector.add(values)
        widths.append(len(features))
    notes = filter_notes(view["path"], dropped, len(features))
    notes.append(f"Each sample's values come from its file's column {column!r}.")
    matrix = _stacked(collector.values(), widths, view.get("absent", np.nan))
    about = {"rows": {"symbol": symbols.to_numpy(str)}} if symbols.any() else {}
    samples, names = np.array(list(files.values()), str), symbols.index.to_numpy(str)
    raw = Raw(matrix.T, names, samples, "columns", annotation=about, notes=notes)
    return without_margins(raw, bool(dropped.total()))


def _opened(path: str, view: Mapping[str, Any]) -> Table:
    """A first line of numbers is no header, as in the files of htseq-count and Kraken."""
    table = table_of({**view, "path": path})
    corner, *others = header = table.header
    counting = any(header == [str(n + start) for n in range(len(header))] for start in (0, 1))
    heading = DESCRIPTIVE.fullmatch(corner) or corner.lower() in ("gene", "id", "roi") or counting
    whole = len(set(others)) == len(others) and "." not in "".join(others)
    numeric = 2 * sum(number(cell) is not None for cell in header if cell) >= len(header)
    if "header_row" in view or heading or (not corner and whole) or not numeric:
        return table
    return table_of({**view, "path": path, "header_row": 0})


def _name_columns(table: Table, view: Mapping[str, Any]) -> list[int]:
    """The column of names; with the next, if only both tell rows apart, as chromosome and start."""
    first = name_column(table, view)
    cells = [row[first or 0] for row in table.head]
    if first is None or not any(cells) or ("id_column" not in view and are_measurements(cells)):
        raise InputError(
            f"{table.path} has no column of feature names, and is no square matrix. Give each "
            "sample a table of names and values, or of connections, but not a time series."
        )
    pairs = {tuple(row[first : first + 2]) for row in table.head}
    both = len(set(cells)) < 0.7 * len(pairs) or cells[0].startswith("chr")
    both = both and first + 2 < len(table.header) and "id_column" not in view
    return [first, first + 1] if both else [first]


def _one_column(
    table: Table, view: Mapping[str, Any], names: list[int], value: int, dropped: Counter[str]
) -> pd.DataFrame:
    symbols = symbol_column(table, view, (at for at in range(len(table.header)) if at not in names))
    rows = RowFilter(table, view, names[0])
    cells = pd.concat(table.column_blocks(sorted({*names, value, symbols or 0, *rows.columns})))
    cells = cells[rows.mask(cells)]
    dropped += rows.dropped
    return pd.DataFrame({
        "name": cells[names[0]].str.cat(cells[names[1]], ":") if names[1:] else cells[names[0]],
        "symbol": "" if symbols is None else cells[symbols],
        "value": column_numbers(table, value, cells[value], view),
    })  # fmt: skip


def _value_column(table: Table, view: Mapping[str, Any], names: list[int]) -> int:
    if "value_column" in view:
        return table.position(view["value_column"])
    columns = choose_columns(table, {**view, "id_column": table.header[names[0]]})
    found = [
        at
        for at in columns.values
        if at not in names and not POSITIONAL.fullmatch(table.header[at])
    ]
    if len(found) != 1:
        raise InputError(
            f"{table.path} has numbers in the columns {listing(columns.labels, 12)}, and is no "
            "square matrix. Name the one to read with `value_column`, or give its number."
        )
    return found[0]


def _stacked(flat: np.ndarray, widths: list[int], absent: float) -> np.ndarray:
    """Rows that were written one after another, each as long as the features known by then."""
    if widths[0] == widths[-1]:
        return flat.reshape(len(widths), -1)
    matrix = np.full((len(widths), widths[-1]), absent, flat.dtype)
    matrix[np.arange(widths[-1]) < np.array(widths)[:, None]] = flat
    return matrix


def _square(table: Table, view: Mapping[str, Any]) -> Raw:
    """The regions are named on both axes, above the columns only, or not at all."""
    named = not table.header[0] or is_text([row[0] for row in table.head])
    start = int(named)
    columns = Columns(
        0 if named else None, [*range(start, len(table.header))], table.header[start:]
    )
    return matrix_of(table, view, columns)


def _is_square(table: Table, view: Mapping[str, Any]) -> bool:
    rows = sum(1 for _ in _opened(table.path, view).rows())
    return len(table.header) - rows in (0, 1)


def _connections(files: Mapping[str, str], view: Mapping[str, Any]) -> Raw:
    """Each pair of regions is a feature: once, or both ways if some matrix is not symmetric."""
    upper, lower, regions, directed = Collector(), Collector(), None, False
    for path in files:
        raw = _square(_opened(path, view), view)
        regions = raw.columns if regions is None else regions
        order = pd.Index(distinct(raw.columns)).get_indexer(distinct(regions))
        if raw.values.shape != (len(regions),) * 2 or (order < 0).any():
            raise InputError(
                f"{path} has {len(raw.rows)} rows and the columns {listing(raw.columns, 3)}, but "
                f"should be a square matrix of the {len(regions)} regions {listing(regions, 3)}. "
                "Give one such matrix per sample, or set `value_column`."
            )
        pairs = np.triu_indices(len(regions), 1)
        require_size(view["path"], len(files), 2 * len(pairs[0]))
        values = raw.values
        if sorted(raw.rows) == sorted(raw.columns):
            values = values[np.argsort(raw.rows)[np.argsort(np.argsort(raw.columns))]]
        halves = [np.nan_to_num(half[pairs]).any() for half in (values, values.T)]
        if not all(halves):  # One triangle may be left empty.
            values = values if halves[0] else values.T
            values = np.where(np.tri(len(values), dtype=bool), values.T, values)
        values = values[np.ix_(order, order)]
        directed |= not np.allclose(values[pairs], values.T[pairs], 1e-4, 1e-6, equal_nan=True)
        upper.add(values[pairs])
        lower.add(values.T[pairs])
    assert regions is not None
    ends = list(zip(regions[pairs[0]], regions[pairs[1]], strict=True))
    names, matrix = [f"{a} - {b}" for a, b in ends], upper.values().reshape(len(files), -1)
    if directed:
        names = [f"{a} > {b}" for a, b in ends] + [f"{b} > {a}" for a, b in ends]
        matrix = np.hstack([matrix, lower.values().reshape(len(files), -1)])
    note = f"Each file is a matrix of {len(regions)} regions, and each pair of them is a feature."
    return Raw(matrix, np.array(list(files.values()), str), np.array(names), "rows", notes=[note])
