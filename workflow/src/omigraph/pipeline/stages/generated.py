"""Making input files: the demo's, and the members of downloaded archives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from omigraph.pipeline.demo import write_simulated, write_wisconsin
from omigraph.reading.download import obtain, unpack


def demo_data(outputs: Mapping[str, str]) -> None:
    write_simulated(Path(outputs["simulated/samples"]).parent)
    write_wisconsin(Path(outputs["wisconsin/samples"]).parent)


def download(archive: str, settings: Mapping[str, Any], outputs: Mapping[str, str]) -> None:
    file = Path(archive)
    record = file.with_suffix(".sha256")
    record.write_text(f"{obtain(file, settings)}  {file.name}\n")
    for member in set(map(Path, outputs.values())) - {record}:
        unpack(file, member)
