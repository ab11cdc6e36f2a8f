"""Use from outside the checkout: installed from a wheel or from git, or as a module."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from projects import repository_copy, small_project

HOST = """\
onstart:
    print("the host starts")
onsuccess:
    print("the host succeeds")
onerror:
    print("the host fails")

rule all:
    input: "results/mine/qc/views.tsv", "genome.txt"

rule genome:
    output: "genome.txt"
    shell: "echo {config[genome]} ${{PYTHONPATH:-}} > {output}"

rule first_fault:
    priority: 1
    output: "fault.txt"
    shell: "exit 1"

module omigraph:
    snakefile: "%s/workflow/Snakefile"
    config: config["omigraph"]
use rule * from omigraph as omigraph_*
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return repository_copy(tmp_path_factory.mktemp("repository"))


def install(repository, folder, source):
    """A function that runs the `omigraph` of a new environment, which has no checkout to see."""
    pip = [sys.executable, "-m", "pip", "-q"]
    alone = ["--no-deps", "--no-index", "--no-build-isolation"]
    package = f"git+{repository.as_uri()}@release"
    if source == "wheel":
        subprocess.run([*pip, "wheel", *alone, "-w", folder, repository], check=True)
        package = next(folder.glob("omigraph-*.whl"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    (site,) = folder.glob("env/lib/*/site-packages")
    # A folder named in a .pth file lends its packages, but not its own .pth file of the checkout.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    target = ["--python", folder / "env/bin/python", "install", "--ignore-installed"]
    subprocess.run([*pip, *target, *alone, package], check=True, env=environment)

    def omigraph(*words):
        command = [folder / "env/bin/omigraph", *words]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    return omigraph


def test_a_wheel_takes_a_folder_of_files_to_its_report(repository, tmp_path):
    omigraph = install(repository, tmp_path, "wheel")
    if real := os.environ.get("OMIGRAPH_REAL_DATA"):
        shutil.copytree(f"{real}/data/tcga/BIC", tmp_path / "my data")
    else:
        small_project(tmp_path)
    (tmp_path / "study.yaml").write_text(omigraph("init", "my data").stdout)
    done = omigraph("run", "study.yaml")
    assert len((done.stdout + done.stderr).splitlines()) <= 60
    assert "balanced accuracy" in done.stderr
    assert done.stderr.endswith(f"Report: {tmp_path / 'results/report.html'}\n")
    assert str(tmp_path / "env") in done.stderr  # The profile that it used.
    assert "Report: " in omigraph("run", "study.yaml").stderr


def test_an_install_from_git_carries_the_workflow(repository, tmp_path):
    omigraph = install(repository, tmp_path, "git")
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(small_project(tmp_path)))
    assert "mine: 90 samples" in omigraph("check", "study.yaml").stdout
    assert "rule subtype_wisconsin_fhclust" in omigraph("demo", "--dry-run").stdout


def snakemake(folder, *words):
    command = [sys.executable, "-m", "snakemake", *words]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_three_lines_use_the_workflow_as_a_module(repository, tmp_path):
    config = small_project(tmp_path)
    config["datasets"]["mine"]["tasks"] = ["subtype"]
    (tmp_path / "my.yaml").write_text(yaml.safe_dump(config))
    (tmp_path / "Snakefile").write_text(
        "module omigraph:\n"
        f'    snakefile: gitfile("{repository}", path="workflow/Snakefile", ref="release")\n'
        "use rule * from omigraph\n"
    )
    status, printed = snakemake(tmp_path, "-c2", "--configfile", "my.yaml", "--config", "genome=x")
    assert status == 0, printed[-6000:]
    assert "Report: " in printed
    assert "</html>" in (tmp_path / "results/report.html").read_text()
    clusters = tmp_path / "results/mine/subtype/fhclust/clusters.tsv"
    assert len(clusters.read_text().splitlines()) == 91


def test_a_host_keeps_its_hooks_flags_config_and_default_target(repository, tmp_path):
    (tmp_path / "host.yaml").write_text(yaml.safe_dump({"omigraph": small_project(tmp_path)}))
    (tmp_path / "Snakefile").write_text(HOST % repository)
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/aligner.log").write_bytes(b"caf\xe9")
    flags = "-c1", "--configfile", "host.yaml", "--config", "genome=hg38", "seed=many"

    status, printed = snakemake(tmp_path, "fault.txt", "genome.txt", *flags)
    assert status == 1
    assert "the host starts" in printed
    assert "the host fails" in printed
    assert not (tmp_path / "genome.txt").exists()  # It did not keep going.

    status, printed = snakemake(tmp_path, *flags)
    assert status == 0, printed[-6000:]
    assert "the host succeeds" in printed
    assert (tmp_path / "genome.txt").read_text() == "hg38\n"
    assert (tmp_path / "results/mine/qc/views.tsv").exists()
    assert not (tmp_path / "results/report.html").exists()
