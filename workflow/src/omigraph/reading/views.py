"""Reads one view of the config, whatever its format."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from omigraph.core.errors import InputError
from omigraph.reading.features import add_gene_sets, annotate
from omigraph.reading.formats import FORMATS, format_of, view_files
from omigraph.reading.genotypes import allele_counts
from omigraph.reading.networks import similarity_of
from omigraph.reading.raw import Raw
from omigraph.reading.text import require_file


def read_view(name: str, view: Mapping[str, Any], new: bool = False) -> Raw:
    """`new` marks samples that a fitted model is to classify."""
    for path in view_files(view):
        require_file(path)
    entry = FORMATS[format_of(view)]
    module, function = entry.reader.split(".")
    try:
        reader = getattr(import_module(f"omigraph.reading.{module}"), function)
        raw: Raw = reader({**view, "name": name, "new": new})
    except ModuleNotFoundError as error:
        raise InputError(
            f"{view['path']}: this format needs the package {error.name}. In omigraph's folder, "
            f'run pip install ".[{entry.extra}]", or run Snakemake with --sdm conda.'
        ) from None
    raw.name, raw.source = name, view["path"]
    raw.samples_in = raw.samples_in or view.get("samples_in")
    if raw.kind == "continuous":
        raw = _as_kind(raw, view.get("kind", "continuous"), new)
    if "annotation" in view:
        annotate(raw, view["annotation"])
    if "gene_sets" in view:
        add_gene_sets(raw, view["gene_sets"])
    return raw


def _as_kind(raw: Raw, kind: str, new: bool) -> Raw:
    mend = "which is infinite: perhaps the log of zero. Correct it, or write NA if it is missing."
    raw.refuse(np.isinf(raw.values), mend)
    raw.kind = kind
    if kind == "binary":
        other = (raw.values != 0) & (raw.values != 1) & ~np.isnan(raw.values)
        raw.refuse(other, "which is not 0 or 1. Correct it, or remove `kind: binary`.")
    if kind == "genotype":
        return allele_counts(raw)
    return similarity_of(raw, new) if kind == "similarity" else raw
