"""A view from a table: wide or long, in one file or in one per sample."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from omigraph.core.errors import InputError
from omigraph.reading import networks
from omigraph.reading.columns import NAMING, are_measurements, choose_columns
from omigraph.reading.formats import first_file
from omigraph.reading.frames import FrameTable
from omigraph.reading.headers import header_notes, with_one_header
from omigraph.reading.known_layouts import layout_of, with_layout
from omigraph.reading.layout import Table
from omigraph.reading.long import read_long, refuse_long
from omigraph.reading.matrix import matrix_of
from omigraph.reading.mutations import read_maf
from omigraph.reading.numbers import is_word, missing_words
from omigraph.reading.patterns import SAMPLE, is_pattern
from omigraph.reading.per_sample import read_per_sample
from omigraph.reading.raw import Raw
from omigraph.reading.segments import read_seg
from omigraph.reading.tables import table_of
from omigraph.reading.words import SYMBOL


def read_table(view: Mapping[str, Any]) -> Raw:
    """A known layout fills in the keys that the view leaves unset. `raw.settings` has them all."""
    table, notes = first_table(view), []
    if networks.is_edge_list(table, view.get("kind")) and not is_pattern(view["path"]):
        return networks.read_edges(table, view)
    layout = layout_of(table) if _holds_numbers(view) else None
    if layout:
        added = {key: value for key, value in layout.keys.items() if key not in view}
        keys = ", ".join(f"{key}: {json.dumps(value)}" for key, value in added.items())
        notes.append(f"Read as {layout.title}" + (f" ({keys})." if keys else "."))
        view = with_layout(layout, view)
    if view.get("format") in ("maf", "seg"):
        raw = read_maf(view) if view["format"] == "maf" else read_seg(view)
    elif "long" in view:
        raw = read_long(view)
    elif is_pattern(view["path"]):
        raw = read_per_sample(view)
    elif "value_column" in view:
        raise InputError(
            f"{view['path']} holds {layout.title if layout else 'the values'} of one sample: its "
            f"columns are no samples. Give all the samples' files, by writing the view's `path` "
            f"with {SAMPLE} where the sample id stands, as in results/{SAMPLE}/quant.sf."
        )
    else:
        raw = _wide(table, view)
    return replace(raw, settings=dict(view), notes=[*notes, *raw.notes])


def first_table(view: Mapping[str, Any]) -> Table:
    """The table in the view's file, or in the first of its files, with one row of names."""
    table = table_of({**view, "path": first_file(view)})
    if absent := missing_words(view):
        head = [["" if cell.lower() in absent else cell for cell in row] for row in table.head]
        table = replace(table, head=head)
    simple = isinstance(table, FrameTable) or not _holds_numbers(view)
    return table if simple else with_one_header(table, "header_row" in view)


def _holds_numbers(view: Mapping[str, Any]) -> bool:
    """Whether the table has a number for each sample and feature."""
    return view.get("kind") not in ("categorical", "similarity")


def _lacks_header(table: Table, labels: list[str]) -> bool:
    """Whole numbers may be ids, unless they repeat or the row is named as the others are."""
    if NAMING.fullmatch(corner := table.header[0]) or any(map(is_word, labels)):
        return False
    shapes = {re.sub(r"\d+", "0", name) for name in (corner, table.head[-1][0])}
    like_a_row = len(shapes) == 1 and "0" in min(shapes)
    repeats = len(set(labels)) < len(labels) and not SYMBOL.fullmatch(corner)
    return like_a_row or repeats or are_measurements(labels)


def _refuse_stacked(path: str, raw: Raw) -> None:
    """A second header of numeric ids would pass for values, and its block for more features."""
    for row in np.flatnonzero(raw.rows[1:-1] == raw.corner) + 1:
        ids, again = raw.values[row], raw.rows[row + 1] == raw.rows[0]
        ids = ids[~np.isnan(ids)]
        numbered = len(set(ids)) == len(ids) > 0 and not (ids % 1).any()
        if numbered and (raw.corner or again) and not raw.levels:
            raise InputError(
                f"{path} has a second header ({ids[0]:.0f}, ...) below the row "
                f"{str(raw.rows[row - 1])!r}. Join the blocks into one table under one header."
            )


def _wide(table: Table, view: Mapping[str, Any]) -> Raw:
    columns = choose_columns(table, view)
    if _lacks_header(table, columns.labels) and "header_row" not in view:
        raise InputError(
            f"{table.path}: the first row holds values ({columns.labels[0]}, ...), not names. Add "
            "a header that names each column; if it is one, set `header_row` to its line. If "
            f"this is one sample's file, write the view's `path` with {SAMPLE} where the id stands."
        )
    raw = matrix_of(table, view, columns)
    _refuse_stacked(table.path, raw)
    raw.notes += header_notes(table)
    raw.plain = view.get("sample_columns", SAMPLE) == SAMPLE and _holds_numbers(view)
    raw.samples_in = "columns" if "sample_columns" in view else None
    if raw.plain:
        refuse_long(table, raw)
    return raw
