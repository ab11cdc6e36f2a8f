"""A throw-away SLURM on loopback. These tests never use a cluster that they did not start."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from projects import ROOT, Workflow

SLURM_UP = Path(__file__).with_name("slurm-up.sh")


@pytest.fixture(scope="session")
def conda_prefix():
    folder = os.environ.get("OMIGRAPH_CONDA_PREFIX")
    if not folder:
        pytest.skip("OMIGRAPH_CONDA_PREFIX is not set; .ci/run shows what these tests need")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def environments(conda_prefix, tmp_path_factory):
    """Each environment's folder by name, made beforehand as the manual says."""
    endings = ("tsv", "h5ad", "bed", "nii", "rds")
    views = {ending: {"path": f"absent.{ending}"} for ending in endings}
    options = ["--sdm=conda", "--conda-create-envs-only", f"--conda-prefix={conda_prefix}"]
    Workflow(tmp_path_factory.mktemp("envs")).run({"datasets": {"d": {"views": views}}}, *options)
    made = {path.read_text(): path.with_suffix("") for path in conda_prefix.glob("*.yaml")}
    return {path.stem: made[path.read_text()] for path in ROOT.glob("envs/*.yaml")}


@pytest.fixture(scope="session")
def slurm(conda_prefix, environments):
    """The environment variables that reach the cluster."""
    folder = Path(tempfile.mkdtemp(prefix="slurm", dir="/tmp"))
    folder.chmod(0o755)  # munge wants every folder above its socket open to all.
    environment = {**os.environ, "SLURM_DIR": str(folder), "SLURM_CPUS": "3"}
    try:
        subprocess.run([SLURM_UP, "up"], env=environment, check=True, stdout=subprocess.DEVNULL)
        yield {
            **environment,
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": f"{folder / 'bin'}{os.pathsep}{environment['PATH']}",
            "SNAKEMAKE_CONDA_PREFIX": str(conda_prefix),
        }
    finally:
        subprocess.run([SLURM_UP, "down"], env=environment, check=True)
        shutil.rmtree(folder)
