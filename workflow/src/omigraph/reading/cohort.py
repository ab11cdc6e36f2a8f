"""Views with their samples in rows, from what reading and alignment stored."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from omigraph.core.errors import InputError
from omigraph.core.storage import load_arrays
from omigraph.data.view import View, distinct
from omigraph.reading.ids import Naming
from omigraph.reading.raw import Raw

MAX_LEVELS = 100
# htseq-count's totals, which it writes below the genes.
_TOTALS = (
    "__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique",
    "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous",
)  # fmt: skip


def load_alignment(path: str | Path) -> dict[str, Any]:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def aligned_samples(alignment: Mapping[str, Any]) -> np.ndarray:
    """The sorted ids of the samples that have at least one view."""
    return np.array(sorted({key for view in alignment["views"].values() for key in view["ids"]}))


def load_view(raw: str | Path, alignment: str | Path) -> View:
    """The view stored in the file `raw`."""
    return view_of(Raw(**load_arrays(raw)), load_alignment(alignment))


def view_of(raw: Raw, alignment: Mapping[str, Any]) -> View:
    """Samples are sorted by id, and the features that the annotation excludes are gone."""
    entry = alignment["views"][raw.name]
    samples, rows = np.array(list(entry["ids"]), str), list(entry["ids"].values())
    in_rows = entry["samples_in"] == "rows"
    features = raw.columns if in_rows else raw.rows
    values = raw.values[rows] if in_rows else raw.values[:, rows].T
    if raw.kind == "similarity":
        if np.array_equal(raw.rows, raw.columns):
            values, features = values[:, rows], samples
        else:
            features = np.array([Naming(alignment["tcga"]).key(name) for name in features])
        return View(
            raw.name, samples, features, sparse.csr_array(values), "similarity", source=raw.source
        )
    keep = ~np.isin(features, [*raw.excluded, *_TOTALS])
    if not keep.any():
        raise InputError(f"{raw.source}: `annotation.exclude` leaves no feature. Loosen it.")
    if not keep.all():
        values, features = values[:, keep], features[keep]
    names = distinct(np.where(features == "", "unnamed", features))
    if raw.kind == "categorical":
        values, names, origin = _indicators(raw, values, names)
        features = features[origin]
    groups = _renamed(raw.groups, features, names)
    kind: Any = "binary" if raw.kind == "categorical" else raw.kind
    return View(raw.name, samples, names, values, kind, groups, raw.source)


def _indicators(
    raw: Raw, codes: np.ndarray, names: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """A column of 0 and 1 for each level of each feature; their names; and their features."""
    columns, labels, origin = [], [], []
    for at, (name, column) in enumerate(zip(names, codes.T, strict=True)):
        levels = np.unique(column[~np.isnan(column)])
        if len(levels) > MAX_LEVELS:
            raise InputError(
                f"{raw.source}: {str(name)!r} has {len(levels):,} different values, too many for "
                "a category. Move it to a numeric view, or list it in `ignore_columns`."
            )
        columns += [np.where(np.isnan(column), np.nan, column == level) for level in levels]
        labels += [f"{name}={raw.levels[int(level)]}" for level in levels]
        origin += [at] * len(levels)
    return np.array(columns, np.float32).reshape(-1, len(codes)).T, np.array(labels, str), origin


def _renamed(
    groups: dict[str, list[str]], written: np.ndarray, names: np.ndarray
) -> dict[str, list[str]]:
    """The groups in terms of `names`, which are distinct where the `written` ones are not."""
    spelled: dict[str, list[str]] = {}
    for old, new in zip(written.tolist(), names.tolist(), strict=True) if groups else []:
        spelled.setdefault(old, []).append(new)
    return {
        group: [name for member in members for name in spelled.get(member, [])]
        for group, members in groups.items()
    }
