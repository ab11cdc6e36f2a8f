import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def real():
    """The folder that holds data/ and reference/, for the tests on real cohorts."""
    folder = os.environ.get("OMIGRAPH_REAL_DATA")
    if not folder:
        pytest.skip("OMIGRAPH_REAL_DATA is not set")
    return Path(folder).resolve()


class Workflow:
    """Runs Snakemake in a project folder outside the checkout."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"

    def command(self, config, *arguments):
        """The command line, with `config` written to a file. None stands for the demo."""
        command = [sys.executable, "-m", "snakemake", *arguments]
        command += ["-s", str(ROOT / "Snakefile"), "-d", str(self.folder)]
        if config is not None:
            (self.folder / "project.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
            command += ["--configfile", str(self.folder / "project.yaml")]
        return command

    def run(self, config, *arguments, cores=2, succeeds=True):
        """Everything that the run printed."""
        command = [*self.command(config, *arguments), "--cores", str(cores)]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
        return done.stdout


@pytest.fixture
def workflow(tmp_path):
    return Workflow(tmp_path)
