"""Runs of the workflow, and a small simulated project for them."""

import json
import os
import re
import subprocess
import sys
from contextlib import chdir
from graphlib import TopologicalSorter
from pathlib import Path

import yaml

from omigraph.pipeline.config import resolve
from omigraph.pipeline.demo import write_cohort
from omigraph.pipeline.plan import Plan
from omigraph.pipeline.provenance import JOBS
from omigraph.pipeline.runner import execute
from omigraph.pipeline.step import INDEX
from omigraph.simulate import cohort

ROOT = Path(__file__).parents[1]

# What must not depend on where or how a run was made.
ANSWERS = [
    "subtype/fhclust/clusters.tsv",
    "subtype/fhclust/stability.tsv",
    "subtype/fhclust/tests.tsv",
    "classify/gssl/cv_predictions.tsv",
    "classify/gssl/predictions.tsv",
    "classify/gssl/view_weights.tsv",
]


class Workflow:
    """Runs Snakemake in a project folder outside the checkout."""

    def __init__(self, folder, checkout=ROOT):
        self.folder, self.checkout = folder, checkout
        self.results = folder / "results"

    def command(self, config, *arguments):
        """The command line, with `config` written to a file. None stands for the demo."""
        command = [sys.executable, "-m", "snakemake", *arguments]
        command += ["-s", str(self.checkout / "Snakefile"), "-d", str(self.folder)]
        if config is not None:
            (self.folder / "project.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
            command += ["--configfile", str(self.folder / "project.yaml")]
        return command

    def run(self, config, *arguments, cores=2, succeeds=True):
        """Everything that the run printed. With `succeeds=None`, it may fail or not."""
        command = [*self.command(config, *arguments), "--cores", str(cores)]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert succeeds in (None, done.returncode == 0), done.stdout[-6000:]
        return done.stdout

    def pending(self, config):
        """The stages of the jobs that a run would start."""
        rules = re.findall(r"^(?:local)?rule (\w+):", self.run(config, "--dry-run"), re.M)
        with chdir(self.folder):
            steps = Plan(resolve(config)).steps
        return {steps[rule].job.action for rule in rules if rule in steps}


_watched = []  # An audit hook cannot be removed, so it records only while this holds a list.
sys.addaudithook(lambda event, given: event == "open" and _watched and _watched[0].append(given[0]))


def run_here(folder, config):
    """The config's jobs one after another in this process: quick, and free of Snakemake's logic.

    A job fails if it opens a file of the project that it has not declared.
    """
    with chdir(folder):
        wanted = Plan(resolve(config)).wanted
        for step in TopologicalSorter({step: step.sources for step in wanted}).static_order():
            call = json.loads(step.call)
            _watched.append(opened := [])
            try:
                execute(call, 1, {})
            finally:
                _watched.clear()
            own = ("..", *step.drafts.values(), *step.job.folders.values(), "resources/downloads")
            own += tuple(path.removesuffix(INDEX) for path in step.job.reads if INDEX in path)
            paths = {os.path.relpath(path) for path in opened if isinstance(path, str | Path)}
            paths -= {*map(os.path.relpath, step.job.reads), *step.outputs, str(JOBS)}
            others = [path for path in paths if not path.startswith(own) and Path(path).is_file()]
            assert [path for path in others if "/work/receipts/" not in path] == [], step.name


def small_project(folder, name="mine"):
    """Writes the files under `folder`, and returns the config that names them from there."""
    simulated = cohort(90, 3, {"rna": 120, "protein": 60}, effect=1.3, labelled=0.6)
    write_cohort(simulated.views, simulated.samples, folder / "my data")
    dataset = {
        "samples": "my data/samples.tsv",
        "views": {view: {"path": f"my data/{view}.tsv"} for view in simulated.views},
        "label": "label",
        "survival": {"time": "time", "event": "event"},
        "clinical": ["age", "sex", "stage"],
    }
    return {"datasets": {name: dataset}, "classify": {"methods": ["gssl"], "folds": 5}}


def answers(results, name="mine"):
    return {path: (results / name / path).read_text() for path in ANSWERS}


def modified(results):
    """When each result file was last written."""
    files = [path for path in results.rglob("*") if path.is_file()]
    return {str(path.relative_to(results)): path.stat().st_mtime_ns for path in files}


def git(*arguments, cwd):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    done = subprocess.run(["git", *identity, *arguments], cwd=cwd, check=True, capture_output=True)
    return done.stdout.decode()


def repository_copy(folder):
    """A git repository with the working tree's files as its one commit, tagged `release`."""
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes((ROOT / name).read_bytes())
    for step in (["init"], ["add", "."], ["commit", "-m", "Release"], ["tag", "release"]):
        git(*step, cwd=folder)
    return folder
