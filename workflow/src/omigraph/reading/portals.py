"""GEO series matrices and GCT files, which hold a matrix and describe its samples too."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, takewhile
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError
from omigraph.reading.columns import Columns, symbol_column
from omigraph.reading.layout import open_table, split
from omigraph.reading.matrix import matrix_of
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import Line, lines


def read_geo(view: Mapping[str, Any]) -> Raw:
    path = view["path"]
    rows = (line for line in lines(path) if not line[1].startswith("!"))
    if len(first := list(islice(rows, 2))) < 2:
        raise InputError(
            f"{path} describes samples but holds no values, as is usual for sequencing. Give the "
            "series' supplementary table as the view, and this file as `samples`."
        )
    table = open_table(path, chain(first, rows))
    raw = matrix_of(table, view, Columns.fixed(table, 0, 1))
    raw.samples_in = "columns"
    return raw


def geo_samples(source: Mapping[str, Any]) -> pd.DataFrame:
    """Accession, title and source, and a column for each `name: value` characteristic.

    A sample's several values for one name are joined with `; `. A name that both channels use is
    also `name:ch1` and `name:ch2`, and alone it stands for the one that varies.
    """
    above = takewhile(lambda line: line[1].startswith("!"), lines(source["path"]))
    found: dict[str, dict[str, dict[int, list[str]]]] = {"geo_accession": {"": {}}}
    for key, *cells in (split(line, "\t") for _, line in above if line.startswith("!Sample_")):
        for sample, cell in enumerate(cells):
            name, colon, value = map(str.strip, cell.partition(":"))
            channel = key.rpartition("_")[2]
            if not (colon and "characteristics" in key):
                name, value, channel = key.removeprefix("!Sample_"), cell, ""
            found.setdefault(name, {}).setdefault(channel, {}).setdefault(sample, []).append(value)
    columns = {}
    for name, channels in found.items():
        parts = pd.DataFrame(
            {key: pd.Series(cells).map(_joined) for key, cells in channels.items()}
        )
        varying = parts.loc[:, parts.nunique() > 1]
        columns[name] = (parts if varying.empty else varying).fillna("").apply(_joined, axis=1)
        columns |= {f"{name}:{key}": parts[key] for key in parts if len(channels) > 1}
    return pd.DataFrame(columns).sort_index().fillna("")


def _joined(values: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, values)))


def read_gct(view: Mapping[str, Any]) -> Raw:
    path = view["path"]
    (features, samples, described), header, _, rows = _gct_parts(path)
    require_size(path, features, samples)
    table = open_table(path, chain([header], rows))
    symbols = symbol_column(table, view, range(1, 1 + described))
    raw = matrix_of(table, view, replace(Columns.fixed(table, 0, 1 + described), symbols=symbols))
    filtered = "filter" in view or "ignore_rows" in view
    if len(raw.columns) != samples or (len(raw.rows) != features and not filtered):
        raise InputError(
            f"{path}, line 2: {features} features and {samples} samples are announced, but the "
            f"file has {len(raw.rows)} and {len(raw.columns)}. It may be cut short: copy it again."
        )
    raw.samples_in = "columns"
    return raw


def gct_samples(source: Mapping[str, Any]) -> pd.DataFrame:
    """The ids, and the rows that describe samples in version 1.3."""
    (_, samples, described), header, about, _ = _gct_parts(source["path"])
    rows = [split(line, "\t") for _, line in [header, *about]]
    return pd.DataFrame({row[0]: pd.Series(row[1 + described :][:samples]) for row in rows})


def _gct_parts(path: str) -> tuple[tuple[int, int, int], Line, list[Line], Iterator[Line]]:
    rows = lines(path)
    top = list(islice(rows, 3))
    sizes = top[1][1].split() if len(top) == 3 else []
    if len(sizes) not in (2, 4) or not all(size.isdigit() for size in sizes):
        raise InputError(
            f"{path} does not start as a GCT file does, with a version and a line of sizes. If it "
            "is a plain table, set `format: table`."
        )
    features, samples, described, about = [*map(int, sizes), 1, 0][:4]
    return (features, samples, described), top[2], list(islice(rows, about)), rows
