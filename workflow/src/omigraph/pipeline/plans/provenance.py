"""The job that records the config, the versions and the inputs' checksums."""

import shutil
import subprocess
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import yaml

from omigraph.pipeline.job import Job
from omigraph.pipeline.locations import ROOT
from omigraph.pipeline.project import file_bytes

# Up to this size, hashing the inputs takes less than waiting in a queue.
LOCAL_BYTES = 2e9
FILES = {"config": "config.yaml", "versions": "versions.tsv", "inputs": "inputs.tsv"}


def job(config: Mapping[str, Any], files: list[str]) -> Job:
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    return Job(
        "provenance.provenance",
        params={
            "config": f"# Workflow commit: {_revision()}\n{text}",
            "snakemake": version("snakemake"),
            "files": files,
        },
        files=files,
        outputs={name: f"results/provenance/{file}" for name, file in FILES.items()},
        time={"input": 0.01},
        local=sum(map(file_bytes, files)) <= LOCAL_BYTES,
    )


def _revision() -> str:
    """The workflow's commit, marked if it has been edited since."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return ROOT.name if ROOT.parent.parent.name == ".snakemake" else "unknown"
    command = ["git", "-C", str(ROOT), "describe", "--always", "--dirty", "--abbrev=40"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"
