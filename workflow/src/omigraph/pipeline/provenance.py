"""What a run was made from: inputs, versions, and each job's time and memory.

It needs no package beyond the standard library, so that Snakemake's own process can use it.
"""

import csv
import hashlib
import io
import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from omigraph import __version__
from omigraph.pipeline.receipts import read_receipts

PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "numba", "matplotlib")
JOBS = Path("results/provenance/jobs.tsv")


def checksums(files: Iterable[str]) -> str:
    """A table of each file's size and SHA-256."""
    rows = []
    for name in filter(lambda name: Path(name).is_file(), files):
        with Path(name).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            rows.append({"path": name, "bytes": file.tell(), "sha256": digest})
    return as_text(["path", "bytes", "sha256"], rows)


def versions(snakemake: str) -> dict[str, str]:
    """The versions of omigraph, Snakemake, Python and this environment's packages."""
    own = {"omigraph": __version__, "snakemake": snakemake, "python": platform.python_version()}
    return own | {package: version(package) for package in PACKAGES}


def write_jobs(receipts: Iterable[str]) -> None:
    """Time and peak memory per job, beside what it asked for and the packages that it loaded."""
    if rows := [record["usage"] for _, record in read_receipts(map(Path, receipts))]:
        JOBS.parent.mkdir(parents=True, exist_ok=True)
        JOBS.write_text(as_text(sorted(rows[0], key="packages".__eq__), rows), encoding="utf-8")


def as_text(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    """A tab-separated table."""
    table = csv.DictWriter(text := io.StringIO(), columns, delimiter="\t", lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    return text.getvalue()
