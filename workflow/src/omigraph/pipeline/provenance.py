"""What a run was made from: inputs, versions, and each job's time and memory.

It needs no package beyond the standard library, so that Snakemake's own process can use it.
"""

import csv
import hashlib
import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from omigraph import __version__

PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "numba", "lifelines", "matplotlib")


def write_checksums(files: Iterable[str], path: str | Path) -> None:
    """Size and SHA-256 of each file."""
    rows = []
    for name in sorted(name for name in set(files) if Path(name).is_file()):
        with Path(name).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            rows.append({"path": name, "bytes": file.tell(), "sha256": digest})
    _write(["path", "bytes", "sha256"], rows, path)


def write_versions(workflow: Mapping[str, str], path: str | Path) -> None:
    """The versions of omigraph, of what `workflow` names, and of this environment's packages."""
    versions = {
        "omigraph": __version__,
        **workflow,
        "python": platform.python_version(),
        **{package: version(package) for package in PACKAGES},
    }
    rows = [{"package": package, "version": number} for package, number in versions.items()]
    _write(["package", "version"], rows, path)


def write_jobs(records: Sequence[Mapping[str, Any]], path: str | Path) -> None:
    """Time and peak memory per job, beside what it asked for and the packages that it loaded."""
    if records:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        _write([column for column in records[0] if column != "outputs"], records, path)


def _write(columns: list[str], rows: Iterable[Mapping[str, Any]], path: str | Path) -> None:
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(
            file, columns, extrasaction="ignore", delimiter="\t", lineterminator="\n"
        )
        table.writeheader()
        table.writerows(rows)
