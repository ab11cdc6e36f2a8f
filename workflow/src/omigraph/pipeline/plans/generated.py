"""The jobs that make input files: the demo's, and the members of downloaded archives."""

import re
from collections.abc import Iterable, Iterator, Mapping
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
    members: dict[str, dict[str, str]] = {}
    for path in files:
        if found := re.fullmatch(r"resources/downloads/([^/]+)/([^/]+)", path):
            members.setdefault(found[1], {})[found[2]] = path
    for name, outputs in members.items():
        # The archive is no output, so Snakemake never deletes one that was placed by hand.
        params = {"archive": f"resources/downloads/{name}.zip", "settings": downloads}
        record = {f"../{name}": f"resources/downloads/{name}.sha256"}
        yield Job("generated.download", None, name, {}, params, (), outputs | record, local=True)
