"""Reads one view of the config, whatever its format."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from omigraph.core.errors import InputError
from omigraph.reading.features import add_gene_sets, annotate
from omigraph.reading.foreign import refuse_foreign
from omigraph.reading.formats import FORMATS, call, format_of, view_files
from omigraph.reading.genotypes import allele_counts
from omigraph.reading.networks import similarity_of
from omigraph.reading.numbers import missing_numbers
from omigraph.reading.patterns import is_pattern
from omigraph.reading.raw import Raw
from omigraph.reading.text import require_file

_LATER = ("ignore_columns", "ignore_rows", "include", "collapse", "sample_columns")


def read_view(name: str, view: Mapping[str, Any], new: bool = False) -> Raw:
    """`new` marks samples that a fitted model is to classify."""
    if "format" not in view and format_of(view) == "table":
        refuse_foreign(view["path"])
    entry = FORMATS[format_of(view)]
    if is_pattern(view["path"]) and not entry.per_sample:
        raise InputError(
            f"{view['path']}: a view in the format {format_of(view)} is one file, and not a "
            "pattern. Merge the samples' files, and name the result."
        )
    for path in view_files(view):
        require_file(path)
    raw: Raw = call(entry.reader, {**view, "name": name, "new": new})
    view = {**view, **raw.settings}
    raw.name, raw.source = name, view["path"]
    raw.samples_in = raw.samples_in or view.get("samples_in")
    raw.measures = view.get("measures", raw.measures)
    raw.settings = {key: view[key] for key in _LATER if key in view}
    if raw.kind == "continuous":
        raw = _as_kind(raw, view, new)
    if "annotation" in view:
        annotate(raw, view["annotation"])
    if "gene_sets" in view:
        add_gene_sets(raw, view["gene_sets"])
    return raw


def _as_kind(raw: Raw, view: Mapping[str, Any], new: bool) -> Raw:
    raw.kind = kind = view.get("kind", "continuous")
    raw.values = np.require(raw.values, requirements="W")
    for code in missing_numbers(view) if kind != "categorical" else []:
        raw.values[raw.values == code] = np.nan
    raw.values[np.isnan(raw.values)] = np.nan  # R's NA is a NaN that NumPy's fmax does not skip.
    mend = "which is infinite: perhaps the log of zero. Correct it, or write NA if it is missing."
    raw.refuse(np.isinf(raw.values), mend)
    if kind == "binary":
        other = (raw.values != 0) & (raw.values != 1) & ~np.isnan(raw.values)
        raw.refuse(other, "which is not 0 or 1. Correct it, or remove `kind: binary`.")
    if kind == "genotype":
        return allele_counts(raw)
    return similarity_of(raw, new) if kind == "similarity" else raw
