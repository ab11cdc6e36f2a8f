import shutil
import subprocess
import time

import pandas as pd
import pytest
import yaml

from projects import ANSWERS, Workflow, modified, repository_copy, small_project

QUICK_POLLING = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]


class Cluster:
    """`snakemake --profile slurm`, from the root of a fresh copy of the repository."""

    def __init__(self, folder, environment):
        self.folder, self.environment = repository_copy(folder), environment
        self.results, self.log = folder / "results", folder / "terminal.txt"

    def start(self, config, *arguments, installed=False):
        """With `installed`, as `omigraph run --slurm`."""
        (self.folder / "project.yaml").write_text(yaml.safe_dump(config))
        command = ["snakemake", *arguments, "--profile", "slurm", "--configfile", "project.yaml"]
        if installed:
            command = ["omigraph", "run", "project.yaml", "--slurm", *arguments]
        with self.log.open("w") as log:
            return subprocess.Popen(
                [*command, *QUICK_POLLING],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def finish(self, driver, succeeds=True):
        try:
            assert (driver.wait(900) == 0) == succeeds, self.log.read_text()[-6000:]
        finally:
            driver.kill()
        return self.log.read_text()

    def account(self):
        """Snakemake's full log."""
        return "".join(path.read_text() for path in self.folder.glob(".snakemake/log/*.log"))

    def ask(self, *command):
        return subprocess.check_output(command, env=self.environment, text=True).splitlines()

    def running(self, rule):
        """The ids of the running jobs of rules whose names start so."""
        jobs = [line.split(maxsplit=1) for line in self.ask("squeue", "-htR", "-o", "%i %k")]
        return [number for number, comment in jobs if comment.startswith(f"rule_{rule}")]

    def wait_for(self, condition):
        deadline = time.monotonic() + 300
        while not (found := condition()):
            assert time.monotonic() < deadline, self.log.read_text()[-6000:]
            time.sleep(0.2)
        return found


@pytest.fixture
def cluster(slurm, tmp_path):
    return Cluster(tmp_path, slurm)


@pytest.fixture(scope="module")
def local(slurm, tmp_path_factory):
    """The results of a local run on two cores, without conda."""
    workflow = Workflow(tmp_path_factory.mktemp("local"))
    workflow.run(small_project(workflow.folder), cores=2)
    return workflow.results


def assert_same(results, local, paths):
    """Clusters, classes and p-values are equal. conda's BLAS rounds scores in its own way."""
    for path in paths:
        ours, theirs = (pd.read_csv(root / "mine" / path, sep="\t") for root in (results, local))
        tolerance = 1e-12 if path.endswith("tests.tsv") else 1e-4
        pd.testing.assert_frame_equal(ours, theirs, rtol=0, atol=tolerance)


def test_a_cluster_gives_the_local_answers_and_a_bad_dataset_fails_alone(cluster, local):
    shutil.rmtree(cluster.folder)
    config = small_project(cluster.folder)
    config["classify"]["chunks"] = 2
    config["subtype"] = {"chunks": 2}
    config["datasets"]["broken"] = {"views": {"rna": {"path": "absent.tsv"}}}
    printed = cluster.finish(cluster.start(config, installed=True), succeeds=False)

    assert printed.count("Input error: ") == 1
    assert "absent.tsv" in printed.partition("Input error: ")[2]
    assert "submitted with SLURM jobid" in cluster.account()
    assert "Activating conda environment" in cluster.account()
    assert_same(cluster.results, local, ANSWERS)
    assert "</html>" in (cluster.results / "mine/report.html").read_text()
    jobs = pd.read_csv(cluster.results / "provenance/jobs.tsv", sep="\t")
    assert (jobs["peak_mb"] < jobs["requested_mb"]).all()
    assert "OUT_OF_MEMORY" not in cluster.account()


def test_a_job_killed_for_memory_succeeds_on_retry(cluster):
    config = small_project(cluster.folder)
    target = "results/mine/work/prepared/top/rna.npz"
    cluster.finish(cluster.start(config, target, "--executor", "local", "--cores", "2"))
    expected = (cluster.folder / target).read_bytes()
    (cluster.folder / target).unlink()

    cluster.finish(cluster.start({**config, "memory_factor": 0.22}, target))
    assert (cluster.folder / target).read_bytes() == expected
    logs = sorted(cluster.folder.glob(".snakemake/slurm_logs/rule_prepare_mine/**/*.log"))
    assert "exceeded memory limit" in logs[0].read_text().lower()
    jobs = pd.read_csv(cluster.results / "provenance/jobs.tsv", sep="\t")
    assert jobs.loc[jobs["stage"] == "prepare", "requested_mb"].item() > 250


def test_a_cancelled_job_and_a_killed_driver_cost_only_unfinished_work(cluster, local):
    config = small_project(cluster.folder)
    clusters = cluster.results / "mine/subtype/fhclust/clusters.tsv"
    target = "results/mine/subtype/fhclust/tests.tsv"
    driver = cluster.start(config, target)
    try:
        cluster.ask("scancel", cluster.wait_for(lambda: cluster.running("prepare"))[0])
        cluster.wait_for(lambda: cluster.running("subtype"))
    finally:
        driver.kill()
        driver.wait()
    assert "CANCELLED" in cluster.account()
    cluster.ask("scancel", "--partition=main")
    cluster.wait_for(lambda: not cluster.ask("squeue", "-h"))
    shutil.rmtree(clusters.parent, ignore_errors=True)
    complete = modified(cluster.results)
    assert "mine/work/prepared/top/rna.npz" in complete
    clusters.parent.mkdir(parents=True)
    clusters.write_text("sample\tcluster\nsim01\t")  # As a job leaves it that dies while writing.

    cluster.finish(cluster.start(config, "--unlock"))
    cluster.finish(cluster.start(config, target))
    assert complete.items() <= modified(cluster.results).items()
    assert_same(
        cluster.results, local, ["subtype/fhclust/clusters.tsv", "subtype/fhclust/tests.tsv"]
    )
