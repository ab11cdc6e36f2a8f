"""Tables that their header gives away, as the keys of a view that read them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from omigraph.reading import mutations, segments
from omigraph.reading.layout import Table
from omigraph.reading.patterns import matching


@dataclass(frozen=True)
class Layout:
    """Each regular expression in `marks` must fit a column, or the start of a further header row.

    Of several `sample_columns`, the first that fits is taken. `transform` is what `init` proposes.
    """

    title: str
    marks: tuple[str, ...]
    keys: Mapping[str, Any]
    transform: str | None = None


def _per_sample(
    title: str, mark: str, value: str, transform: str = "log_cpm", **more: Any
) -> Layout:
    return Layout(title, (mark, value), {"value_column": value, **more}, transform)


def _long(
    title: str, sample: str, feature: str, value: str, transform: str | None = None
) -> Layout:
    columns = {"sample": sample, "feature": feature, "value": value}
    return Layout(title, tuple(map(re.escape, columns.values())), {"long": columns}, transform)


# fmt: off
LAYOUTS = (
    Layout("a MAF", (*mutations.COLUMNS.values(), mutations.CLASS), {"format": "maf"}),
    Layout(
        "a SEG file",
        tuple(f"(?i){segments.NAMES[key][0]}" for key in ("chromosome", "start", "end", "value")),
        {"format": "seg"},
    ),
    Layout("GISTIC's lesions", ("Unique Name", "Wide Peak Limits", "q values"), {
        "ignore_columns": ["q values", "Residual q values*", "Broad or Focal"],
        "ignore_rows": ["* - CN values"],
        "measures": "copy_number",
    }),
    Layout("GISTIC's genes", ("Gene Symbol", "(Locus|Gene) ID", "Cytoband"), {
        "measures": "copy_number",
    }),
    Layout("MaxQuant's protein groups", ("Protein IDs", ".*ntensity .+"), {
        "id_column": "Protein IDs",
        "sample_columns": ["LFQ intensity {sample}"],
        "missing": [0],
        "filter": {"drop": dict.fromkeys(
            ["Reverse", "Potential contaminant", "Contaminant", "Only identified by site"], "+"
        )},
    }, "log1p"),
    Layout("FragPipe's proteins", ("Protein ID", ".+ Intensity"), {
        "id_column": "Protein ID",
        "sample_columns": ["{sample} MaxLFQ Intensity", "{sample} Intensity"],
        "missing": [0],
        "filter": {"drop": {"Protein": ["contam_*", "rev_*"]}},
    }, "log1p"),
    Layout("Proteome Discoverer's proteins", ("Accession", "Abundance.*: F.+"), {
        "id_column": "Accession",
        "sample_columns": ["Abundances (Normalized): {sample}", "Abundance: {sample}"],
    }, "log1p"),
    Layout("Spectronaut's report", (r"PG\..+", r"\[\d+\] .+\.PG\.Quantity"), {
        "sample_columns": [
            f"[*] {{sample}}{ending}.PG.Quantity"
            for ending in (".raw", ".d", ".htrms", ".wiff", "")
        ],
        "missing": ["Filtered"],
    }, "log1p"),
    _long("DIA-NN's report", "Run", "Protein.Group", "PG.MaxLFQ", "log1p"),
    _long("Olink's long table", "SampleID", "OlinkID", "NPX"),
    _long("a long table", "sample", "feature", "value"),
    Layout("Olink's wide table", ("OlinkID", "Uniprot ID"), {
        "samples_in": "rows",
        "ignore_columns": ["Plate ID*", "QC Warning*", "QC Deviation*"],
        "ignore_rows": ["*LOD", "Missing Data freq.", "Normalization", "*LOQ", "Assay warning"],
    }),
    Layout("MZmine's features", ("row ID", "row m/z", "row retention time"), {
        "sample_columns": [
            f"{{sample}}{ending} Peak {quantity}"
            for quantity in ("area", "height") for ending in (".mzML", ".mzXML", "")
        ],
        "missing": [0],
    }, "log1p"),
    _per_sample("STAR's counts", "stranded_first", "unstranded"),
    _per_sample("salmon's estimates", "EffectiveLength", "NumReads"),
    _per_sample("kallisto's estimates", "eff_length", "est_counts"),
    _per_sample("RSEM's estimates", "effective_length", "expected_count"),
    _per_sample("Bracken's estimates", "taxonomy_lvl", "new_est_reads", "clr", absent=0),
    Layout("MetaPhlAn's profiles", ("clade_name",), {"absent": 0}, "clr"),
    Layout("HUMAnN's table", ("Gene Family|Pathway", ".+_Abundance.*"), {
        "ignore_rows": ["*|*", "UNMAPPED", "UNINTEGRATED", "UNGROUPED"],
        "absent": 0,
    }, "clr"),
    Layout("mothur's shared file", ("label", "Group", "num(Otus|ASVs)"), {
        "id_column": "Group",
        "samples_in": "rows",
        "ignore_columns": ["label", "numOtus", "numASVs"],
    }, "clr"),
    Layout("FreeSurfer's volumes", ("Measure:volume",), {"samples_in": "rows"}, "log1p"),
    Layout("FreeSurfer's cortical measures", (r"[lr]h\.aparc.*\.\w+",), {
        "samples_in": "rows",
        "ignore_columns": ["BrainSegVolNotVent", "eTIV"],
    }, "none"),
)
# fmt: on
MOST_COLUMNS = 3000  # are searched for the marks


def layout_of(table: Table) -> Layout | None:
    """The table's layout, with only those keys that fit its columns."""
    names = [*table.other_headers, *table.header[:MOST_COLUMNS]]
    for layout in LAYOUTS:
        if all(any(map(re.compile(mark).fullmatch, names)) for mark in layout.marks):
            return replace(layout, keys=_fitted(dict(layout.keys), table.header))
    return None


def with_layout(layout: Layout, view: Mapping[str, Any]) -> dict[str, Any]:
    """The view's own keys prevail. What they leave out adds to the layout's, unless it is empty."""
    keys = {**layout.keys, **view}
    for key in layout.keys.keys() & {"ignore_columns", "ignore_rows", "missing"}:
        keys[key] = list(dict.fromkeys([*layout.keys[key], *keys[key]])) if keys[key] else []
    if "filter" in layout.keys and keys["filter"]:
        drop = layout.keys["filter"]["drop"] | keys["filter"].get("drop", {})
        keys["filter"] = {**keys["filter"], "drop": drop}
    return keys


def _fitted(keys: dict[str, Any], header: list[str]) -> dict[str, Any]:
    def present(patterns: list[str]) -> list[str]:
        return [pattern for pattern in patterns if matching([pattern], header)]

    if "sample_columns" in keys:
        keys["sample_columns"] = next(iter(present(keys["sample_columns"])), [])
    if "ignore_columns" in keys:
        keys["ignore_columns"] = present(keys["ignore_columns"])
    if "filter" in keys:
        drop = {name: values for name, values in keys["filter"]["drop"].items() if name in header}
        keys["filter"] = {"drop": drop} if drop else []
    return {key: value for key, value in keys.items() if value != []}
