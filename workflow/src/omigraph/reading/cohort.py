"""Views with their samples in rows, from what reading and alignment stored."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError
from omigraph.core.parallel import blocks, thread_map
from omigraph.core.storage import load_arrays
from omigraph.data.view import View, distinct
from omigraph.reading.features import gene_set_groups, symbols_of
from omigraph.reading.ids import Naming
from omigraph.reading.raw import Raw, across

MAX_LEVELS = 100
BLOCK_CELLS = 250_000


def load_alignment(path: str | Path) -> dict[str, Any]:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def aligned_samples(alignment: Mapping[str, Any]) -> np.ndarray:
    """The sorted ids of the samples that have at least one view."""
    return np.array(sorted({key for view in alignment["views"].values() for key in view["ids"]}))


def load_view(raw: str | Path, alignment: str | Path) -> View:
    """The view stored in the file `raw`."""
    return view_of(Raw(**load_arrays(raw)), load_alignment(alignment))


def view_of(raw: Raw, alignment: Mapping[str, Any]) -> View:
    """Samples are sorted by id. What is no feature, or is excluded by the annotation, is gone."""
    entry = alignment["views"][raw.name]
    samples, rows = np.array(list(entry["ids"]), str), list(entry["ids"].values())
    side = across(entry["samples_in"])
    written, values = raw.names(side), raw.values if side == "columns" else raw.values.T
    if raw.kind == "similarity":
        values, features = values[rows], np.array([*map(Naming(alignment["tcga"]).key, written)])
        if np.array_equal(raw.rows, raw.columns):
            values, features = values[:, rows], samples
        return View(
            raw.name, samples, features, sparse.csr_array(values), "similarity", source=raw.source
        )
    keep = ~np.isin(written, raw.excluded)
    keep[entry["not_features"]] = False
    if not keep.any():
        raise InputError(f"{raw.source}: `annotation.exclude` leaves no feature. Loosen it.")
    values, written = _gathered(values, rows, np.flatnonzero(keep)), written[keep]
    about = {key: known[keep] for key, known in raw.annotation.get(side, {}).items()}
    if (symbols := symbols_of(written, about)) is not None:
        about["symbol"] = symbols
    names, origin = np.where(written == "", "unnamed", written), np.arange(len(written))
    if "collapse" in raw.settings:
        names = names if symbols is None else np.where(symbols == "", names, symbols)
        values, origin = _collapsed(
            raw, values, np.where(names == "unnamed", distinct(names), names)
        )
    features = distinct(names[origin])
    if not np.array_equal(features, names[origin]):
        about["name"] = names
    groups = _renamed(raw.groups, written, names if "collapse" in raw.settings else features)
    if raw.kind == "categorical":
        values, origin, levels = _indicators(raw, values, features)
        features = np.char.add(np.char.add(features[origin], "="), levels)
        groups = _renamed(raw.groups, written[origin], features)
    about = {key: known[origin] for key, known in about.items()}
    about |= {"level": levels} if raw.kind == "categorical" else {}
    groups |= gene_set_groups(raw.gene_sets, features, about)
    kind: Any = "binary" if raw.kind == "categorical" else raw.kind
    known = about, raw.grid, raw.gene_sets, raw.measures
    return View(raw.name, samples, features, values, kind, groups, raw.source, *known)


def _gathered(values: np.ndarray, rows: list[int], columns: np.ndarray) -> np.ndarray:
    """A copy of those rows and columns, made in blocks so that there is no other."""
    part = np.empty((len(rows), len(columns)), values.dtype)

    def copy_rows(block: slice) -> None:
        part[block] = values[rows[block]].take(columns, axis=1)

    def copy_columns(block: slice) -> None:
        part[:, block] = values.T[columns[block]].take(rows, axis=1).T

    if values.strides[0] >= values.strides[1]:
        thread_map(copy_rows, blocks(len(rows), BLOCK_CELLS // values.shape[1]))
    else:
        thread_map(copy_columns, blocks(len(columns), BLOCK_CELLS // len(values)))
    return part


def _collapsed(raw: Raw, values: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One column for each name, and the position of a feature that has that name."""
    how = raw.settings["collapse"]
    if raw.kind != "continuous" and (raw.kind, how) != ("binary", "max"):
        raise InputError(
            f"{raw.source}: `collapse: {how}` does not suit a {raw.kind} view. Remove it; or, for "
            "0 and 1, use `max`."
        )
    codes = pd.factorize(names)[0]
    repeated = np.flatnonzero(np.bincount(codes)[codes] > 1)
    origin = np.unique(codes, return_index=True)[1]
    features = pd.DataFrame(values[:, repeated].T, repeated)
    if how == "highest_mean":
        order = features.assign(mean=features.mean(axis=1)).sort_values(["mean", 0]).index
        order = order[np.argsort(features.loc[order].notna().any(axis=1), kind="stable")]
        origin[codes[order]] = order  # The last of each name stays.
        return values[:, origin], origin
    grouped = features.groupby(codes[repeated])
    merged = grouped.sum(min_count=1) if how == "sum" else grouped.agg(how)
    values = values.take(origin, axis=1)
    values[:, merged.index] = merged.to_numpy().T
    return values, origin


def _indicators(
    raw: Raw, codes: np.ndarray, names: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A column of 0 and 1 for each level of each feature; their features; and their levels."""
    columns, origin, labels = [], [], []
    for at, (name, column) in enumerate(zip(names, codes.T, strict=True)):
        levels = np.unique(column[~np.isnan(column)])
        if len(levels) > MAX_LEVELS:
            raise InputError(
                f"{raw.source}: {str(name)!r} has {len(levels):,} different values, too many for "
                "a category. Move it to a numeric view, or list it in `ignore_columns`."
            )
        columns += [np.where(np.isnan(column), np.nan, column == level) for level in levels]
        labels += [raw.levels[int(level)] for level in levels]
        origin += [at] * len(levels)
    values = np.array(columns, np.float32).reshape(-1, len(codes)).T
    return values, np.array(origin, int), np.array(labels, str)


def _renamed(
    groups: dict[str, list[str]], written: np.ndarray, names: np.ndarray
) -> dict[str, list[str]]:
    """The groups in terms of `names`, which stand for the `written` ones."""
    spelled: dict[str, list[str]] = {}
    for old, new in zip(written.tolist(), names.tolist(), strict=True) if groups else []:
        spelled.setdefault(old, []).append(new)
    return {
        group: list(dict.fromkeys(name for member in members for name in spelled.get(member, [])))
        for group, members in groups.items()
    }
