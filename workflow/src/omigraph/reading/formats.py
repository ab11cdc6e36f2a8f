"""The formats of input files: how each is recognised, and what reading it takes.

Snakemake's own process uses this module, so it imports nothing heavy.
"""

import glob
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMPRESSED = r"(\.(gz|bgz|bz2|xz|zst|zip))?"


@dataclass(frozen=True)
class Format:
    """`reader` is `module.function` in this package. `extra` names its pip extra and conda file."""

    ending: str
    reader: str
    extra: str = "analysis"
    annotated: bool = False


FORMATS = {
    "parquet": Format(r"\.(parquet|pq)", "parquet.read_parquet"),
    "geo": Format(r"series_matrix.*", "portals.read_geo", annotated=True),
    "gct": Format(r"\.gct", "portals.read_gct", annotated=True),
    "anndata": Format(r"\.h5(ad|mu)", "anndata_files.read_anndata", "anndata", annotated=True),
    "bed": Format(r"\.bed", "genotypes.read_bed", "genotypes"),
    "raw": Format(r"\.raw", "genotypes.read_plink_raw"),
    "traw": Format(r"\.traw", "genotypes.read_plink_traw"),
    "vcf": Format(r"\.(vcf|bcf)", "genotypes.read_vcf", "genotypes"),
    "images": Format(r"\.(nii|img|hdr)", "images.read_images", "images"),
    "table": Format("", "matrix.read_matrix"),
}


def format_of(source: Mapping[str, Any]) -> str:
    """The `format` of a view or sample table, or else the one that its file name shows."""
    name = Path(source["path"]).name.lower()
    return source.get("format") or next(
        key for key, entry in FORMATS.items() if re.search(f"{entry.ending}{COMPRESSED}$", name)
    )


def image_files(pattern: str) -> dict[str, str]:
    """The sample id of each file: what `{sample}` stands for, or else its name less the ending."""
    parts = re.split(r"(\{sample\}|\*)", pattern)
    wild = "".join("*" if n % 2 else glob.escape(part) for n, part in enumerate(parts))
    first = parts.index("{sample}") if "{sample}" in parts else None
    expression = "".join(
        "(.+)" if n == first else {"{sample}": r"(?:\1)", "*": ".*"}.get(part, re.escape(part))
        for n, part in enumerate(parts)
    )
    ending = FORMATS["images"].ending + COMPRESSED + "$"
    return {
        path: match[1] if first is not None else re.sub(ending, "", Path(path).name)
        for path in sorted(glob.glob(wild))  # noqa: PTH207 (the pattern may be absolute)
        if (match := re.fullmatch(expression, path))
    }


def view_files(view: Mapping[str, Any]) -> list[str]:
    """Every file that reading the view opens."""
    files = [view["path"]]
    if format_of(view) == "bed":
        files += [str(Path(view["path"]).with_suffix(ending)) for ending in (".bim", ".fam")]
    if format_of(view) == "images":
        files = list(image_files(view["path"]))
        pairs = [Path(file) for file in files if file.endswith((".img", ".hdr"))]
        files += [str(file.with_suffix(end)) for file in pairs for end in (".img", ".hdr")]
    files += [view[key] for key in ("atlas", "atlas_labels", "gene_sets") if key in view]
    files += [view["annotation"]["path"]] if "annotation" in view else []
    return list(dict.fromkeys(files))


def sample_tables(cohort: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The cohort's sample tables. Without any, the views' files that describe their samples."""
    given = cohort.get("samples") or [
        {key: view[key] for key in ("path", "format") if key in view}
        for view in cohort.get("views", {}).values()
        if FORMATS[format_of(view)].annotated
    ]
    listed = given if isinstance(given, list) else [given]
    tables = [{"path": table} if isinstance(table, str) else table for table in listed]
    return [table for n, table in enumerate(tables) if table not in tables[:n]]
