"""Long tables: a row for each sample and feature."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.columns import is_text
from omigraph.reading.layout import Table
from omigraph.reading.numbers import missing_numbers
from omigraph.reading.patterns import config_line
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.records import Codes, Records
from omigraph.reading.row_filter import filter_notes
from omigraph.reading.words import POSITIONAL, quantities

_ROLES = {
    "sample": r"(sample|subject|patient|participant|individual|run|specimen|barcode)"
    r"[ _.]?(id|name)?",
    "feature": r"(feature|gene|protein|probe|assay|metabolite|compound|analyte|marker|variable"
    r"|taxon|otu|region|roi|transcript)[ _.]?(id|name|symbol)?",
    "value": r"value|expression|counts?|intensity|abundance|concentration|area|level|measurement",
}
_VIEW = re.compile(r"view|modality|omics?", re.IGNORECASE)


def read_long(view: Mapping[str, Any]) -> Raw:
    """A pair that no row names is missing, or `absent`. One that repeats must agree."""
    path, features, kinds = view["path"], Codes(), set[str]()
    mixed: list[str] = []

    def roles(table: Table) -> dict[str, int]:
        mixed[:] = filter(_VIEW.fullmatch, table.header)
        named = {**view["long"], **({"view": mixed[0]} if mixed else {})}
        return {role: table.position(name) for role, name in named.items()}

    records, parts = Records(view, roles, ("value",)), []
    for block in records:
        kinds.update(block["view"].unique() if "view" in block else [])
        parts.append((features.of(block["feature"]), block["sample"], block["value"]))
        require_size(path, len(features), len(records.samples))
    notes = filter_notes(path, records.dropped, len(features))
    if len(kinds) > 1:
        line = config_line("filter", {"keep": {mixed[0]: min(kinds)}})
        raise InputError(
            f"{path} holds the views {listing(sorted(kinds))}. Give each, as with {line}."
        )
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    shape = len(features), len(records.samples)
    cells = np.ravel_multi_index((rows, columns), shape)
    matrix = np.full(shape, float(view.get("absent", np.nan)))
    matrix.flat[cells] = np.nan
    known = ~np.isnan(values) & ~np.isin(values, missing_numbers(view))
    cells, values = cells[known], values[known]
    matrix.flat[cells] = values
    if view.get("collapse") in ("mean", "median", "sum", "max"):
        merged = pd.Series(values).groupby(cells).agg(view["collapse"])
        matrix.flat[merged.index] = merged.to_numpy()
    elif (differs := matrix.flat[cells] != values).any():
        row, column = np.unravel_index(cells[differs.argmax()], shape)
        raise InputError(
            f"{path} has different values of {str(features.names[row])!r} for the sample "
            f"{str(records.samples.names[column])!r}. Choose among the rows with the view's "
            "`filter`, or merge them with `collapse`: mean, median, sum or max."
        )
    return Raw(matrix, features.names, records.samples.names, "columns", notes=notes)


def refuse_long(table: Table, raw: Raw) -> None:
    """Refuse a table that was read as wide, but has few values per row and names that repeat."""
    telling = [name for name in raw.columns[:50] if quantities(name) and not re.search(r"\d", name)]
    if len(raw.columns) > max(2, 2 * len(telling) - 1):
        return
    if POSITIONAL.fullmatch(table.header[1]):  # Chromosomes repeat too.
        return
    cells = dict(zip(table.header, zip(*table.head, strict=True), strict=True))
    guess = {
        role: next((name for name in cells if re.fullmatch(pattern, name, re.IGNORECASE)), None)
        for role, pattern in _ROLES.items()
    }
    keys = [raw.rows.tolist(), *(cells[name] for name in cells if name == guess["sample"])]
    if len(cells) < 3 or not any(2 * len(set(names)) <= len(names) for names in keys):
        return
    if len(raw.columns) == 1:
        guess["value"] = str(raw.columns[0])
    text = [name for name in cells if is_text(cells[name]) and name not in guess.values()]
    if len(text) == 1 and [guess["sample"], guess["feature"]].count(None) == 1:
        guess["feature" if guess["sample"] else "sample"] = text[0]
    line = config_line("long", {role: name or "COLUMN" for role, name in guess.items()})
    raise InputError(
        f"{table.path} looks like a table in long form, with a row for each sample and feature. "
        f"Say which of {listing(table.header, 12)} hold what, as in {line}."
    )
