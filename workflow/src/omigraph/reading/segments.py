"""Copy-number segments (SEG), as a view of equal bins along the genome."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.core.parallel import blocks
from omigraph.reading.chromosomes import chromosomes
from omigraph.reading.formats import first_file
from omigraph.reading.layout import Table
from omigraph.reading.numbers import looks_numeric
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.records import Codes, Records
from omigraph.reading.row_filter import filter_notes
from omigraph.reading.tables import table_of

BIN_SIZE = 1_000_000
LEAST_COVERED = 0.9
BLOCK_SAMPLES = 100
_MARKERS = re.compile(r"^n$|num|mark|probes|points|length", re.IGNORECASE)
# How programs name the columns, the preferred name first.
NAMES = {
    "sample": [r"sample.?(id|name)?", r"id|.*barcode|gdc_aliquot.*|track.*"],
    "chromosome": [r"chr(om(osome)?)?|contig"],
    "start": [r"(loc.|chrom.?)?start(.?(bp|pos|position))?"],
    "end": [r"(loc.|chrom.?)?end(.?(bp|pos|position))?"],
    "value": [
        r"seg(ment)?.?(mean|median|cn|value).*",
        r"(mean|median).log2.*|log2.*_50|cnlr.median",
        r"log2(.?ratio)?|log.?r(atio)?|copy.?number|mean|value",
    ],
}


def read_seg(view: Mapping[str, Any]) -> Raw:
    """A bin holds the mean of the segments in it, weighted by length.

    Without any it is missing, or `absent`. Bins that many samples lack, such as those at a
    centromere, are left out; among new samples, only those that all lack.
    """
    path, size = view["path"], view.get("bin_size", BIN_SIZE)
    first = table_of({**view, "path": first_file(view)})
    if "header_row" not in view and sum(map(looks_numeric, first.header)) >= 3:
        return read_seg({**view, "header_row": 0})
    column = first.header[_roles(first, view)["value"]]
    records = Records(view, lambda table: _roles(table, view), ("start", "end", "value"))
    written = Codes()
    parts = [block.assign(chromosome=written.of(block["chromosome"])) for block in records]
    table = pd.concat(parts).dropna(subset="value")
    notes = filter_notes(path, records.dropped, len(table))
    placed = table["start"].between(0, table["end"]) & (table["chromosome"] != written.get("", -1))
    for line in table.index[~placed]:
        raise InputError(
            f"{path}, line {line}: a segment needs a chromosome, and a start before its end. "
            "Correct the row, or remove it."
        )
    spelled = chromosomes(written.names)
    names = np.array(sorted(set(spelled), key=lambda name: (not name.isdigit(), name.zfill(9))))
    table["chromosome"] = pd.Index(names).get_indexer(spelled)[table["chromosome"]]
    table["start"] = (table["start"] - 1).clip(lower=0)  # Both ends count, from 1.
    counts = table.groupby("chromosome")["end"].max().reindex(range(len(names)), fill_value=0)
    counts = (counts.to_numpy() // size + 1).astype(int)
    require_size(path, len(records.samples), int(counts.sum()))
    offsets = np.cumsum(counts) - counts
    table[["start", "end"]] += offsets[table["chromosome"], None] * size
    table = table.sort_values("sample", kind="stable")
    values = np.empty((len(records.samples), counts.sum()))
    for samples in blocks(len(values), BLOCK_SAMPLES):
        first, last = table["sample"].searchsorted([samples.start, samples.stop])
        values[samples] = _means(table.iloc[first:last], samples, values.shape[1], size)
    share = (~np.isnan(values)).mean(axis=0)
    covered = share > 0 if view["new"] or "absent" in view else share >= LEAST_COVERED
    if not covered.any():
        raise InputError(
            f"{path}: no part of the genome has a segment in {LEAST_COVERED:.0%} of the samples. "
            "If the file lists only the altered segments, set `absent: 0`."
        )
    values[np.isnan(values)] = view.get("absent", np.nan)
    where = np.repeat(names, counts)[covered]
    starts = (np.arange(len(covered)) - np.repeat(offsets, counts))[covered] * size + 1
    bins = np.array([f"{c}:{at}-{at + size - 1}" for c, at in zip(where, starts, strict=True)])
    return Raw(
        values[:, covered],
        records.samples.names,
        bins,
        "rows",
        annotation={"columns": {"chromosome": where, "position": starts}},
        measures="copy_number",
        notes=[*notes, f"Column {column!r} was averaged in bins of {size:,} bases."],
    )


def _means(segments: pd.DataFrame, samples: slice, width: int, size: int) -> np.ndarray:
    start, end = (segments[key].to_numpy(np.int64) for key in ("start", "end"))
    counts = (end - 1) // size - start // size + 1
    segment = np.repeat(np.arange(len(segments)), counts)
    bins = np.arange(len(segment)) + (start // size - np.cumsum(counts) + counts)[segment]
    lengths = np.minimum(end[segment], (bins + 1) * size) - np.maximum(start[segment], bins * size)
    cells = (segments["sample"].to_numpy(np.int64)[segment] - samples.start) * width + bins
    total = (samples.stop - samples.start) * width
    sums = np.bincount(cells, lengths * segments["value"].to_numpy()[segment], total)
    with np.errstate(invalid="ignore"):
        return (sums / np.bincount(cells, lengths, total)).reshape(-1, width)


def _roles(table: Table, view: Mapping[str, Any]) -> dict[str, int]:
    """By name; or, as IGV has it, the first four columns and then the only one that can be it."""
    header, roles = table.header, dict[str, int]()
    for role, patterns in NAMES.items():
        found = [at for p in patterns for at, n in enumerate(header) if re.fullmatch(p, n, re.I)]
        roles |= {role: found[0]} if found else {}
    if roles.get("chromosome", 1) == 1 and len(header) >= 5:
        roles = dict(zip(NAMES, range(4), strict=False)) | roles
        rest = [at for at in range(4, len(header)) if not _MARKERS.search(header[at])]
        numbered = header[0] == "1" and len(header) == 6
        roles = ({"value": rest[-1]} if len(rest) == 1 or numbered else {}) | roles
    if "value_column" in view:
        roles["value"] = table.position(view["value_column"])
    if "value" not in roles and "end" in roles:
        raise InputError(
            f"{table.path} has the columns {listing(header, 20)}. Name the one that holds the log "
            "ratio or the copy number with `value_column`."
        )
    if NAMES.keys() - roles.keys() - {"sample"}:
        raise InputError(
            f"{table.path} has the columns {listing(header, 8)}, but a SEG file has a sample, a "
            "chromosome, a start, an end and, last, a value. Put them in that order."
        )
    return roles
