"""Starts Snakemake on the workflow that came with the package."""

import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from omigraph.pipeline.loading import read_config, workflow_config
from omigraph.pipeline.locations import ROOT
from omigraph.pipeline.plan import Plan
from omigraph.pipeline.terminal import say, show_findings


def launch(
    config: Path, flags: Sequence[str], cores: str | None, slurm: bool, folder: Path = Path()
) -> int:
    """Run the workflow in `folder`, and return its exit status. `flags` go to Snakemake."""
    keys, config = workflow_config(read_config(config), {}, hosted=False), config.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with chdir(folder):
        plan = Plan(keys)
        finished = all(step.done for step in plan.wanted)
        # Targets go first, where no option can take them for its values.
        command = [
            sys.executable,
            "-m",
            "snakemake",
            *flags,
            "--snakefile",
            str(ROOT / "Snakefile"),
        ]
        command += [
            "--configfile",
            str(config),
            "--workflow-profile",
            str(ROOT / "profiles/default"),
        ]
        status = _wait([*command, *(_cluster(cores) if slurm else ["--cores", cores or "all"])])
        if status == 0 and finished and not flags:
            outputs = plan.wanted[-1].job.outputs
            show_findings(outputs["headlines"], outputs["page"])
    return status


def _cluster(cores: str | None) -> list[str]:
    """A folder `slurm` in the project replaces the packaged profile."""
    own = Path("slurm")
    flags = ["--profile", str(own if (own / "config.yaml").is_file() else ROOT / own)]
    if not shutil.which("conda"):
        flags += ["--software-deployment-method", "env-modules"]  # No rule names a module.
    return flags + (["--cores", cores] if cores else [])


def _wait(command: Sequence[str]) -> int:
    """Ctrl-C reaches Snakemake too, which cancels its jobs."""
    with subprocess.Popen(command) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:
            process.wait()
            say("Interrupted. The same command goes on from the jobs that had finished.")
            return 128 + signal.SIGINT
