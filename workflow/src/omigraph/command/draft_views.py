"""Guesses at what a view's values are, and which transform suits them."""

import re

import numpy as np

from omigraph.command.draft_files import Found, Guess
from omigraph.core.errors import InputError
from omigraph.data.view import View
from omigraph.preprocessing.transforms import LARGEST_LOG, check_transform
from omigraph.reading.features import add_gene_sets
from omigraph.reading.formats import FORMATS, format_of
from omigraph.reading.known_layouts import Layout, layout_of
from omigraph.reading.raw import Raw
from omigraph.reading.table_views import first_table

_MICROBES = re.compile(r"otu|asv|taxa|16s|microb", re.IGNORECASE)
_MEASURES = {
    "mutations": r"mutat|(^|_)muts?(_|$)",
    "copy_number": r"copy|gistic|(^|_)s?cn[av]?(_|$)",
}
HEAVY_TAIL = 20  # standard deviations


def view_guesses(raw: Raw, view: View, side: str, cohort: Found) -> dict[str, Guess]:
    """The view's keys. Those of a known layout are spelled out, so that they can be changed."""
    source = {"path": raw.source}
    tabular = FORMATS[format_of(source)].reader == FORMATS["table"].reader
    layout = layout_of(first_table(source)) if tabular else None
    size = f"{len(view.samples):,} samples, {len(view.features):,} features"
    keys = {"path": Guess(raw.source, size + (f", read as {layout.title}" if layout else ""))}
    keys |= {key: Guess(value) for key, value in (layout.keys if layout else {}).items()}
    if not raw.samples_in:
        sure = cohort.tables or len(cohort.views) > 1
        keys["samples_in"] = Guess(side, "by the ids" if sure else "no other file shows it")
    if view.kind == "continuous" and set(raw.rows) == set(raw.columns):
        keys["kind"] = Guess("similarity", "rows and columns have the same ids")
    elif view.kind == "continuous":
        keys |= _value_guesses(view, layout)
    for measures, pattern in _MEASURES.items():
        if not view.measures and re.search(pattern, view.name, re.IGNORECASE):
            keys["measures"] = Guess(measures, "by the file's name")
    for path in cohort.gene_sets[:1] if "measures" not in keys and not view.measures else []:
        try:
            add_gene_sets(raw, path)
            keys["gene_sets"] = Guess(path, "it names some of these features")
        except InputError:
            continue
    return keys


def _value_guesses(view: View, layout: Layout | None) -> dict[str, Guess]:
    part = view.values[:: len(view.samples) // 500 + 1, :: len(view.features) // 5000 + 1]
    seen = part[np.isfinite(part)].astype(float)
    if not seen.size:
        return {}
    low, high = np.nanmin(view.values), np.nanmax(view.values)
    whole, span = bool((seen % 1 == 0).all()), f"from {low:.4g} to {high:.4g}"
    if whole and (low, high) == (0, 1):
        return {"kind": Guess("binary", "only 0 and 1")}
    if whole and (low, high) == (0, 2) and re.search("snp|geno", view.name, re.IGNORECASE):
        return {"kind": Guess("genotype", "only 0, 1 and 2")}
    totals = low >= 0 and bool((np.fmax.reduce(view.values, axis=1) > 0).all())
    if layout and layout.transform and totals and (high > LARGEST_LOG or layout.transform == "clr"):
        choice = layout.transform, f"usual for {layout.title}"
    elif low < 0 and max(-low, high) > HEAVY_TAIL * np.subtract(*np.percentile(seen, [84, 16])) > 0:
        choice = "rank_normal", f"scores with a heavy tail, {span}"
    elif low >= 0 and high <= 1:
        choice = "none", "proportions; `logit` would stress those near 0 and 1"
    elif low < 0 or high < LARGEST_LOG:
        choice = "none", f"{span}, which needs no logarithm"
    elif whole and totals and _needs_transform(view):
        microbes = _MICROBES.search(view.name + view.features[0])
        choice = ("clr", "counts of microbes") if microbes else ("log_cpm", f"counts, {span}")
    elif seen.mean() > 2 * np.median(seen) or _needs_transform(view):
        choice = "log1p", f"skewed, {span}; for counts that are not normalised, use log_cpm"
    else:
        choice = "none", f"not skewed, {span}"
    return {"transform": Guess(*choice)}


def _needs_transform(view: View) -> bool:
    try:
        check_transform(view, None)
    except InputError:
        return True
    return False
