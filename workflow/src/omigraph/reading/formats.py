"""The formats of input files: how each is recognised, and what reading it takes.

Snakemake's own process uses this module, so it imports nothing heavy.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from omigraph.core.errors import InputError
from omigraph.reading.patterns import SAMPLE, is_pattern, matching_files

COMPRESSED = r"(\.(gz|bgz|bz2|xz|zst|zip))?"


@dataclass(frozen=True)
class Format:
    """`reader` reads a view, and `frame` the table of a file that is not delimited text.

    Both are `module.function` in this package. `extra` names their pip extra and conda file. An
    `annotated` file holds a view, and its `frame` describes that view's samples.
    """

    ending: str
    reader: str = "table_views.read_table"
    frame: str = ""
    extra: str = "analysis"
    annotated: bool = False

    @property
    def per_sample(self) -> bool:
        """Whether a view may be a file for each sample."""
        return self.reader.split(".")[0] in ("table_views", "mutations", "segments", "images")


FORMATS = {
    "parquet": Format(r"\.(parquet|pq)", frame="parquet.parquet_frame"),
    "rds": Format(r"\.(rds|rda|rdata)", frame="r_files.r_frame", extra="r"),
    "geo": Format(r"series_matrix.*", "portals.read_geo", "portals.geo_samples", annotated=True),
    "gct": Format(r"\.gct", "portals.read_gct", "portals.gct_samples", annotated=True),
    "anndata": Format(
        r"\.h5(ad|mu)",
        "anndata_files.read_anndata",
        "anndata_files.anndata_samples",
        "anndata",
        annotated=True,
    ),
    "bed": Format(r"\.bed", "plink.read_bed", extra="genotypes"),
    "pgen": Format(r"\.pgen", "plink.read_pgen", extra="genotypes"),
    "raw": Format(r"\.raw", "plink.read_raw"),
    "traw": Format(r"\.traw", "plink.read_traw"),
    "vcf": Format(r"\.(vcf|bcf)", "vcf.read_vcf", extra="genotypes"),
    "maf": Format(r"\.maf", "mutations.read_maf"),
    "seg": Format(r"\.seg", "segments.read_seg"),
    "images": Format(r"\.(nii|img|hdr)", "images.read_images", extra="images"),
    "table": Format(""),
}


def format_of(source: Mapping[str, Any]) -> str:
    """The `format` of a view or sample table, or else the one that its file name shows."""
    name = Path(source["path"]).name.lower()
    return source.get("format") or next(
        key for key, entry in FORMATS.items() if re.search(f"{entry.ending}{COMPRESSED}$", name)
    )


def call(reader: str, source: Mapping[str, Any]) -> Any:
    """Run a format's `reader` or `frame`. Only then is its library imported."""
    module, function = reader.split(".")
    try:
        return getattr(import_module(f"omigraph.reading.{module}"), function)(source)
    except ModuleNotFoundError as error:
        extra = FORMATS[format_of(source)].extra.replace("analysis", "workflow")
        raise InputError(
            f"{source['path']}: this format needs the package {error.name}. Install omigraph with "
            f'its extra, as in pip install ".[{extra}]", or run with --sdm conda.'
        ) from None


def sample_files(view: Mapping[str, Any]) -> dict[str, str]:
    """Each file of the view's pattern, with its sample's id.

    That is what `{sample}` stands for; without it, an image's name less the ending.
    """
    files = matching_files(view["path"])
    if format_of(view) != "images" or SAMPLE in view["path"]:
        return files
    ending = FORMATS["images"].ending + COMPRESSED + "$"
    return {path: re.sub(ending, "", Path(path).name) for path in files}


def require_files(view: Mapping[str, Any]) -> dict[str, str]:
    """`sample_files`, of which there must be some."""
    if files := sample_files(view):
        return files
    raise InputError(
        f"{view['path']}: no file matches. Write the pattern with {SAMPLE} where the sample id "
        f"stands, such as maps/{SAMPLE}.nii.gz or salmon/{SAMPLE}/quant.sf."
    )


def first_file(view: Mapping[str, Any]) -> str:
    """The view's file, or the first that its pattern matches."""
    return next(iter(require_files(view))) if is_pattern(view["path"]) else view["path"]


def view_files(view: Mapping[str, Any]) -> list[str]:
    """Every file that reading the view opens."""
    path, name = Path(view["path"]), format_of(view)
    files = list(sample_files(view)) if is_pattern(view["path"]) else [view["path"]]
    if name == "bed":
        files += [str(path.with_suffix(ending)) for ending in (".bim", ".fam")]
    if name == "pgen":
        packed = path.with_suffix(".pvar.zst")
        files += [str(packed if packed.exists() else path.with_suffix(".pvar"))]
        files += [str(path.with_suffix(".psam"))]
    if name == "images":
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
