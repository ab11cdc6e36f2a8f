"""Views that are given as similarities between samples: a matrix, or a list of edges."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError, listing
from omigraph.reading.layout import Table
from omigraph.reading.numbers import decimal_mark, looks_numeric, number
from omigraph.reading.raw import Raw

_ENDS = (["source", "target"], ["from", "to"], ["node1", "node2"])


def is_edge_list(table: Table, kind: str | None) -> bool:
    """Two columns of ids and perhaps one of weights, under a telling header or `kind`."""
    if kind == "similarity":
        return bool(_named_columns(table) or (len(table.header) <= 3 and table.header[0]))
    return kind is None and bool(_named_columns(table))


def _named_columns(table: Table) -> list[int]:
    """Where the header puts the two ends and the weight; nowhere, if it does not name the ends."""
    names = [name.lower() for name in table.header]
    ends = next((pair for pair in _ENDS if set(pair) <= set(names)), [])
    if not ends:
        return []
    rest = ["weight"] if "weight" in names else [name for name in names if name not in ends]
    return [names.index(name) for name in [*ends, *rest]]


def read_edges(table: Table, view: Mapping[str, Any]) -> Raw:
    """Edges have no direction. One that is listed twice takes its greater weight."""
    columns = _named_columns(table) or range(len(table.header))
    rows = [(line, [cells[column] for column in columns]) for line, cells in table.rows()]
    header, nodes = (
        [table.header[column] for column in columns],
        {cell for _, cells in rows for cell in cells[:2]},
    )
    if len(header) not in (2, 3):
        raise InputError(
            f"{table.path}: an edge list has two ids and at most one weight per row, but this has "
            f"the columns {listing(header)}. Call one 'weight', or remove the others."
        )
    if nodes.intersection(header[:2]) or looks_numeric(header[-1]):
        rows.insert(0, (1, header))  # There is no header.
    texts = [cells[2] if len(cells) > 2 else "1" for _, cells in rows]
    decimal = view.get("decimal") or decimal_mark(texts[:5000], table.separator, table.path)
    weights = np.array([number(text, decimal) for text in texts], float)
    ends = np.array([cells[:2] for _, cells in rows], str)
    if (wrong := ~np.isfinite(weights) | (weights < 0) | (ends == "").any(axis=1)).any():
        line, cells = rows[wrong.argmax()]
        raise InputError(
            f"{table.path}, line {line}: {listing(cells)} is not two ids and a weight of 0 or "
            "more. Correct or remove the edge."
        )
    ids, at = np.unique(ends, return_inverse=True)
    at = at.reshape(-1, 2)
    edges = pd.Series(np.tile(weights, 2)).groupby([at.T.ravel(), at.T[::-1].ravel()]).max()
    where = tuple(edges.index.get_level_values(level) for level in (0, 1))
    matrix = sparse.csr_array((edges.to_numpy(), where), shape=(len(ids), len(ids)))
    return Raw(matrix, ids, ids, "rows", "similarity")


def similarity_of(raw: Raw, new: bool) -> Raw:
    """A checked, sparse similarity. `new` samples may have the training samples as columns."""
    raw.refuse(raw.values < 0, "but similarities are 0 or more. Clip or shift the matrix.")
    values, square = np.nan_to_num(raw.values), sorted(raw.rows) == sorted(raw.columns)
    if not square and not new:
        raise InputError(
            f"{raw.source}: a similarity matrix has the same ids on its rows and columns, but "
            f"{listing(sorted(set(raw.rows) ^ set(raw.columns)))} are on one side only."
        )
    if square:
        order = np.argsort(raw.columns)[np.argsort(np.argsort(raw.rows))]
        values = values[:, order]
        raw = replace(raw, columns=raw.rows, values=values)
        # One triangle may be left empty.
        uneven = (values != 0) & (values.T != 0) & ~np.isclose(values, values.T, rtol=1e-3)
        raw.refuse(uneven, "which differs from its mirror image. Make the matrix symmetric.")
        values = np.where(
            values == 0, values.T, np.where(values.T == 0, values, (values + values.T) / 2)
        )
        if not values.diagonal().any() and np.count_nonzero(values) == values.size - len(values):
            raw.notes.append("Only the diagonal is zero: check that these are not distances.")
    return replace(raw, values=sparse.csr_array(values), samples_in=raw.samples_in or "rows")
