"""The jobs that make input files: the demo's, and the members of downloaded archives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from omigraph.pipeline.job import Job

DEMO = {
    "simulated": ("samples", "expression", "methylation", "mirna"),
    "wisconsin": ("samples", "mean", "error", "worst"),
}


def jobs(files: Iterable[str], downloads: Mapping[str, Any]) -> Iterator[Job]:
    """`files` are those that the config names."""
    demo = [f"{cohort}/{name}" for cohort, names in DEMO.items() for name in names]
    outputs = {name: f"resources/demo/{name}.tsv" for name in demo}
    yield Job("generated.demo_data", outputs=outputs, local=True)
    found = (re.fullmatch(r"(resources/downloads/[^/]+)/[^/]+", path) for path in files)
    members = {match[0]: match[1] for match in found if match}
    for folder in dict.fromkeys(members.values()):
        # The archive is no output, so Snakemake never deletes one that was placed by hand.
        archive, record = f"{folder}.zip", f"{folder}.sha256"
        yield Job(
            "generated.download",
            detail=Path(folder).name,
            params={"archive": archive, "settings": downloads},
            files=[archive] if _replaced(Path(archive), Path(record)) else [],
            outputs={"record": record},
            local=True,
        )
    for member, folder in members.items():
        yield Job(
            "generated.unpack",
            detail=f"{Path(folder).name}-{Path(member).name}",
            inputs={"record": f"{folder}.sha256"},
            outputs={"member": member},
            local=True,
        )


def _replaced(archive: Path, record: Path) -> bool:
    """Whether the archive has changed since it was checked."""
    both = archive.exists() and record.exists()
    return both and archive.stat().st_ctime_ns > record.stat().st_ctime_ns
