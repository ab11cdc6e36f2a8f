"""Mutation Annotation Format (MAF), as a view of 0 and 1 by gene."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from omigraph.core.errors import InputError
from omigraph.reading.layout import Table
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.records import Codes, Records
from omigraph.reading.row_filter import filter_notes

COLUMNS = {"feature": "Hugo_Symbol", "sample": "Tumor_Sample_Barcode"}
CLASS = "Variant_Classification"
# Classes that leave the protein as it is.
SILENT = [
    "Silent", "Synonymous*", "Intron*", "IGR", "Intergenic*", "*UTR*", "*Flank", "*RNA",
    "Splice_Region", "Targeted_Region", "*stream_gene_variant",
]  # fmt: skip
_NO_GENE = ("", ".", "Unknown")


def read_maf(view: Mapping[str, Any]) -> Raw:
    """1 where a sample has a mutation in a gene. Unless `filter.keep` says so, none is silent.

    A sample whose mutations are all left out stays, with zeros.
    """
    path, conditions = view["path"], view.get("filter", {})
    if CLASS not in conditions.get("keep", {}):
        own = conditions.get("drop", {}).get(CLASS, [])
        drop = {**conditions.get("drop", {}), CLASS: [*SILENT, *np.atleast_1d(own)]}
        view = {**view, "filter": {**conditions, "drop": drop}}
    records, genes, pairs = Records(view, lambda table: _roles(table, view)), Codes(), []
    for block in records:
        block = block[~block["feature"].isin(_NO_GENE)]
        pairs.append((genes.of(block["feature"]), block["sample"].to_numpy()))
        require_size(path, len(genes), len(records.samples))
    notes = filter_notes(path, records.dropped, len(genes))
    notes.append("A MAF lists no sample without mutations: such samples lack this view.")
    values = np.zeros((len(genes), len(records.samples)), np.float32)
    for pair in pairs:
        values[pair] = 1
    samples = records.samples.names
    return Raw(values, genes.names, samples, "columns", "binary", measures="mutations", notes=notes)


def _roles(table: Table, view: Mapping[str, Any]) -> dict[str, int]:
    named = {**COLUMNS, "feature": view.get("id_column", COLUMNS["feature"])}
    if not {named["feature"], CLASS} <= set(table.header):
        raise InputError(
            f"{table.path} lacks the columns {named['feature']} and {CLASS} of a MAF. If it is a "
            "plain table, set `format: table`."
        )
    return {role: table.position(name) for role, name in named.items() if name in table.header}
