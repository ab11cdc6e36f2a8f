"""The manual's commands run, its links lead somewhere, and its reference pages are current."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from importlib.util import find_spec

import pytest
import yaml
from docs import config_reference, results_reference

from projects import ROOT, repository_copy, small_project

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "config/README.md"]
TUTORIAL = ROOT / "docs/tutorial.md"
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(*starts):
    texts = (block for page in PAGES if page != TUTORIAL for block in blocks(page, "sh"))
    parts = (part for text in texts for part in re.split(r"&&|\n", re.sub(r" #.*", "", text)))
    return sorted({" ".join(part.split()) for part in parts if part.strip().startswith(starts)})


def shell(command, folder, **variables):
    environment = {**os.environ, "PATH": PATH, **variables}
    done = subprocess.run(
        ["bash", "-ec", command], cwd=folder, env=environment, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-4000:]
    return (done.stdout + done.stderr).decode()


def test_the_tutorial_runs_as_written(tmp_path):
    printed = shell("".join(blocks(TUTORIAL, "sh")), tmp_path)
    assert "balanced accuracy" in printed
    assert "Survival differs" in printed
    shown = {
        key: part
        for block in blocks(TUTORIAL, "yaml")
        for key, part in yaml.safe_load(block).items()
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(shown))
    assert "subtype_study_nemo" in shell("omigraph run study.yaml --dry-run", tmp_path)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A home folder with a checkout that holds the files that the commands name."""
    folder = tmp_path_factory.mktemp("home")
    checkout = repository_copy(folder / "omigraph")
    config = yaml.safe_dump(small_project(checkout), sort_keys=False)
    shutil.copytree(checkout / "my data", checkout / "data")
    (checkout / "my.yaml").write_text(config)
    shutil.copy(checkout / "my.yaml", checkout / "study.yaml")
    shutil.copy(checkout / "my.yaml", checkout / "cohorts.json")
    return folder


@pytest.mark.parametrize("command", commands("omigraph ", "snakemake "))
def test_a_command_plans_its_jobs(home, command):
    """tests/cluster runs the commands for SLURM and conda in full."""
    if command.startswith("omigraph init"):
        assert "views:" in shell(command.partition(">")[0], home / "omigraph")
        return
    words = command.replace("--conda-create-envs-only", "") + " --dry-run --sdm env-modules"
    printed = shell(words, home / "omigraph", HOME=str(home))
    assert "Job stats" in printed or "--unlock" in command


@pytest.mark.parametrize("command", commands("python -m "))
def test_a_benchmarks_command_names_a_module(command):
    assert find_spec(shlex.split(command)[2])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_reference_pages_follow_the_declarations():
    assert (ROOT / "config/README.md").read_text() == config_reference.page()
    assert (ROOT / "docs/results.md").read_text() == results_reference.page()
