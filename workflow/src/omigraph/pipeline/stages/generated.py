"""Making input files: the demo's, and the members of downloaded archives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from omigraph.reading import download as archives


def demo_data(outputs: Mapping[str, str]) -> None:
    from omigraph.pipeline.demo import write_simulated, write_wisconsin  # slow to import

    write_simulated(Path(outputs["simulated/samples"]).parent)
    write_wisconsin(Path(outputs["wisconsin/samples"]).parent)


def download(archive: str, settings: Mapping[str, Any]) -> dict[str, str]:
    return {"record": f"{archives.obtain(Path(archive), settings)}  {Path(archive).name}\n"}


def unpack(record: str, outputs: Mapping[str, str]) -> None:
    archives.unpack(Path(record).with_suffix(".zip"), Path(outputs["member"]))
