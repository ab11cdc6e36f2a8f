"""Use from outside the checkout."""

import os
import subprocess
import sys
import sysconfig

import pytest
import yaml

from projects import repository_copy, small_project

SCRIPT = """
import omigraph
from omigraph.simulate import cohort

given = cohort(90, 3, effect=2)
truth = given.samples["subtype"]
clusters = omigraph.FHClust().fit(given.views).labels_
classes = omigraph.GSSL().fit(given.views, given.samples["label"]).transduction_
print(omigraph.__file__, len(set(zip(clusters, truth))), (classes == truth).mean())
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return repository_copy(tmp_path_factory.mktemp("repository"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_library_fits_both_estimators(repository, tmp_path, source):
    pip = [sys.executable, "-m", "pip", "-q"]
    alone = ["--no-deps", "--no-index", "--no-build-isolation"]
    package = f"git+{repository.as_uri()}@release"
    if source == "wheel":
        subprocess.run([*pip, "wheel", *alone, "-w", tmp_path, repository], check=True)
        package = next(tmp_path.glob("omigraph-*.whl"))
    subprocess.run([*pip, "install", *alone, "--target", tmp_path / "site", package], check=True)

    # -S skips the .pth file through which the checkout is installed.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    printed = subprocess.check_output(
        [sys.executable, "-S", "-c", SCRIPT], cwd=tmp_path, env={**os.environ, "PYTHONPATH": path}
    )
    file, pairings, accuracy = printed.decode().split()
    assert file.startswith(str(tmp_path / "site"))
    assert int(pairings) == 3
    assert float(accuracy) > 0.95


def test_three_lines_use_the_workflow_as_a_module(repository, tmp_path):
    (tmp_path / "my.yaml").write_text(yaml.safe_dump(small_project(tmp_path)))
    (tmp_path / "Snakefile").write_text(
        "module omigraph:\n"
        f'    snakefile: gitfile("{repository}", path="workflow/Snakefile", ref="release")\n'
        "use rule * from omigraph\n"
    )
    command = [sys.executable, "-m", "snakemake", "-c2", "--configfile", "my.yaml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-6000:]
    assert "Report: " in done.stderr
    assert "</html>" in (tmp_path / "results/report.html").read_text()
    assert (
        len((tmp_path / "results/mine/subtype/fhclust/clusters.tsv").read_text().split("\n")) == 92
    )
