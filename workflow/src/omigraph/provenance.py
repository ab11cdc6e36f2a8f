"""What a run was made from: inputs, versions, and each job's time and memory."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

# Import names that differ from the name under which a package is installed and cited.
_PACKAGES = {"sklearn": "scikit-learn", "bed_reader": "bed-reader", "PIL": "pillow"}


def checksums(paths: Iterable[str]) -> pd.DataFrame:
    """Size and SHA-256 of each file."""
    rows = []
    for path in sorted(set(paths)):
        with Path(path).open("rb") as file:
            rows.append(
                (path, Path(path).stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())
            )
    return pd.DataFrame(rows, columns=["path", "bytes", "sha256"])


def versions(records: Sequence[Mapping[str, Any]], workflow: Mapping[str, str]) -> pd.DataFrame:
    """The workflow's versions, then those of the packages that the jobs loaded."""
    loaded = {
        (_PACKAGES.get(name, name), version)
        for record in records
        for name, version in record["versions"].items()
        if name not in workflow
    }
    return pd.DataFrame([*workflow.items(), *sorted(loaded)], columns=["package", "version"])


def jobs(records: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """Time and peak memory per job, beside what it asked for."""
    table = pd.DataFrame(records).drop(columns=["outputs", "versions"])
    table["wildcards"] = [
        ", ".join(f"{name}={value}" for name, value in wildcards.items())
        for wildcards in table["wildcards"]
    ]
    return table
