"""One small project, run once on one core and then examined."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest
import yaml

from omigraph import GSSL, FHClust
from omigraph.core.storage import read_table
from projects import Workflow, answers, repository_copy, small_project


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The workflow after its run, the config, and what the run printed."""
    checkout = repository_copy(tmp_path_factory.mktemp("checkout"))
    workflow = Workflow(tmp_path_factory.mktemp("a project"), checkout)
    config = small_project(workflow.folder)
    return workflow, config, workflow.run(config, cores=1)


def test_only_the_users_dataset_runs_and_the_report_is_named(finished):
    workflow, _, printed = finished
    folders = {path.name for path in workflow.results.iterdir() if path.is_dir()}
    assert folders == {"mine", "provenance", "summary"}
    assert printed.endswith(f"Report: {workflow.results / 'report.html'}\n")
    assert len(printed.splitlines()) <= 20


def test_snakemakes_own_answers_are_not_silenced(finished):
    workflow, config, _ = finished
    assert "prepare_mine" in workflow.run(config, "--list-rules")
    assert "Nothing to be done" in workflow.run(config)


def test_rules_and_estimators_agree(finished):
    workflow, config, _ = finished
    dataset = config["datasets"]["mine"]

    def read(path):
        return pd.read_csv(workflow.folder / path, sep="\t", index_col=0)

    views = {name: read(view["path"]).T for name, view in dataset["views"].items()}
    clusters = read("results/mine/subtype/fhclust/clusters.tsv")["cluster"]
    assert FHClust().fit(views).labels_.to_dict() == clusters.to_dict()

    model = GSSL().fit(views, read(dataset["samples"])["label"])
    predicted = read("results/mine/classify/gssl/predictions.tsv")["predicted"]
    assert len(predicted) > 20
    assert model.transduction_[predicted.index].to_dict() == predicted.to_dict()
    weights = read("results/mine/classify/gssl/view_weights.tsv")["weight"]
    assert model.view_weights_.to_dict() == pytest.approx(weights.to_dict(), abs=1e-4)


def test_two_cores_another_order_and_a_bad_dataset_change_no_answer(finished, workflow):
    config = small_project(workflow.folder)
    config["datasets"]["broken"] = {"views": {"rna": {"path": "absent.tsv"}}}
    workflow.checkout = finished[0].checkout
    dataset = config["datasets"]["mine"]
    dataset["views"] = dict(reversed(dataset["views"].items()))
    printed = workflow.run(config, cores=2, succeeds=False)
    assert answers(workflow.results) == answers(finished[0].results)
    assert "The other datasets finished:\n  results/mine/report.html" in printed


def test_a_killed_jobs_file_is_made_anew(workflow):
    config = small_project(workflow.folder)
    driver = subprocess.Popen(
        workflow.command(config, "check", "-c1"), stderr=subprocess.DEVNULL, start_new_session=True
    )
    while driver.poll() is None and not (workflow.folder / "logs/mine/read.log").exists():
        time.sleep(0.005)
    os.killpg(driver.pid, signal.SIGKILL)
    driver.wait()
    (workflow.results / "mine/work/raw/rna.npz").write_text("half")
    workflow.run(config, "--unlock")
    assert "mine: 90 samples" in workflow.run(config, "check")


def test_a_changed_setting_reruns_only_what_reads_it(finished):
    workflow, config, _ = finished
    assert not workflow.pending(config)

    label_free = {"read", "prepare"}
    folds = workflow.pending({**config, "classify": {**config["classify"], "folds": 4}})
    assert "classify" in folds
    assert not folds & {*label_free, "subtype"}

    fixed_k = workflow.pending({**config, "subtype": {"k": 2}})
    assert "subtype" in fixed_k
    assert not fixed_k & {*label_free, "classify"}

    for change in ({"clinical": ["age"]}, {"label": "subtype"}):
        dataset = {**config["datasets"]["mine"], **change}
        stages = workflow.pending({**config, "datasets": {"mine": dataset}})
        assert "check" in stages
        assert ("classify" in stages) == ("label" in change)
        assert not stages & {*label_free, "subtype"}


@pytest.mark.parametrize(
    ("module", "reruns", "spared"),
    [
        ("subtype/fhclust/estimator.py", "subtype", {"prepare", "read"}),
        ("classify/gssl/classifier.py", "classify", {"prepare", "read"}),
        ("subtype/baselines/pins.py", None, {"subtype", "report"}),
    ],
)
def test_a_library_edit_reruns_only_its_users(finished, tmp_path, module, reruns, spared):
    workflow, config, _ = finished
    path = workflow.checkout / "workflow/src/omigraph" / module
    shutil.copy2(path, tmp_path / "before.py")
    path.write_text(path.read_text() + "EDITED = True\n")
    try:
        stages = workflow.pending(config)
    finally:
        shutil.copy2(tmp_path / "before.py", path)
    assert reruns is None or reruns in stages
    assert not stages & spared


def test_provenance(finished):
    workflow, _, _ = finished
    folder = workflow.results / "provenance"
    inputs = read_table(folder / "inputs.tsv").set_index("path")["sha256"].to_dict()
    assert inputs == {
        f"my data/{path.name}": hashlib.sha256(path.read_bytes()).hexdigest()
        for path in (workflow.folder / "my data").iterdir()
    }
    assert yaml.safe_load((folder / "config.yaml").read_text())["classify"]["repeats"] == 3
    assert re.match(r"# Workflow commit: [0-9a-f]{40}\n", (folder / "config.yaml").read_text())
    versions = pd.read_csv(folder / "versions.tsv", sep="\t", index_col=0)["version"]
    assert versions["pandas"] == pd.__version__
    jobs = read_table(folder / "jobs.tsv")
    assert {"prepare", "subtype", "classify"} <= set(jobs["stage"])
    assert (jobs["peak_mb"] < jobs["requested_mb"]).all()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"views": {"rna": {"path": "my data/rma.tsv"}}}, "rma.tsv"),
        ({"clinical": ["age", "stgae"]}, "Did you mean 'stage'?"),
        ({"lable": "label"}, "Did you mean 'label'?"),
    ],
)
def test_a_mistake_gets_one_message_before_any_analysis(workflow, change, words):
    config = small_project(workflow.folder)
    config["datasets"]["mine"] |= change
    printed = workflow.run(config, succeeds=False)
    assert words in printed.strip().rpartition("Input error: ")[2]
    assert printed.count("Input error: ") <= 1
    assert "Traceback" not in printed
    assert not list(workflow.results.glob("mine/work/prepared/*/*"))
