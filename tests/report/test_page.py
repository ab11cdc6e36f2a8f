"""One run with every feature on and markup in every name, and its report in a browser."""

import base64
import shutil
import zipfile
from urllib.parse import unquote, urlparse

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from omigraph.core.storage import read_table
from omigraph.pipeline.demo import write_cohort
from omigraph.simulate import cohort
from projects import Workflow

SCRIPT = '<script>alert("x")</script>'
CLASSES = [SCRIPT, "$x_$ & it's", "=1+1"]
VARIABLE = "<img src=x onerror=alert(1)> $a^$ with a very long name indeed"
FOLDER = "it's $HOME; {odd} data"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("page"))
    simulated = cohort(150, 3, {"rna": 100, "protein": 80}, effect=2, labelled=0.7)
    ids = {old: f"<b>{n}" if n % 2 else f"{n:03}" for n, old in enumerate(simulated.samples.index)}
    table = simulated.samples.rename(index=ids, columns={"stage": VARIABLE})
    table["label"] = table["label"].map(
        dict(zip(table["label"].dropna().unique(), CLASSES, strict=True))
    )
    table["batch"] = [1, 2, 3] * 50
    views = {name: v.rename(index=ids).add_prefix("$<i>") for name, v in simulated.views.items()}
    settings = {}
    for part, rows in {"old": slice(110), "new": slice(110, None)}.items():
        folder = f"{FOLDER}/{part}"
        write_cohort({n: v[rows] for n, v in views.items()}, table[rows], workflow.folder / folder)
        paths = {name: {"path": f"{folder}/{name}.tsv"} for name in views}
        settings[part] = {"samples": f"{folder}/samples.tsv", "views": paths}
    dataset = {
        **settings["old"],
        "description": SCRIPT,
        "simulated": True,
        "tasks": ["subtype", "classify", "risk"],
        "label": "label",
        "survival": {"time": "time", "event": "event", "unit": "<u>days", "adjust_for": [VARIABLE]},
        "clinical": ["age", VARIABLE],
        "regress_out": ["batch"],
        "new_samples": settings["new"],
    }
    workflow.config = {
        "datasets": {"my cohort": dataset},
        "subtype": {"methods": ["fhclust", "fhclust_paper"], "resamples": 5},
        "classify": {
            "methods": ["gssl", "gssl_paper"],
            "folds": 3,
            "repeats": 1,
            "analyses": ["view_ablation", "view_subsets", "learning_curve", "permutation"],
            "permutations": 19,
        },
        "statistics": {"risk_permutations": 19, "permutations": 10_000},
    }
    workflow.printed, workflow.truth, workflow.new = (
        workflow.run(workflow.config),
        table,
        settings["new"],
    )
    return workflow


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
@pytest.mark.parametrize("name", ["report.html", "my cohort/report.html"])
def test_the_page_is_self_contained_and_shows_markup_as_text(run, name):
    address, events = (run.results / name).as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for kind in ("console", "pageerror", "dialog", "request"):
            page.on(kind, lambda event: events.append(getattr(event, "url", event)))
        page.goto(address)
        text = page.text_content("main")
        images = page.eval_on_selector_all("img", "all => all.map(i => [i.naturalWidth, i.src])")
        links = page.eval_on_selector_all("a", "all => all.map(a => a.href)")
        anchors = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
        injected = page.locator("script, b, u").count()
    assert [event for event in events if not str(event).startswith("data:")] == [address]
    assert not injected
    assert all(words in text for words in [*CLASSES, VARIABLE, "<b>", "Simulated data"])
    assert len(images) >= 10
    assert all(width > 0 for width, _ in images)
    assert any("$x_$" in base64.b64decode(source.split(",")[1]).decode() for _, source in images)
    for link in map(urlparse, links):
        assert link.fragment in anchors or (run.results / unquote(link.path)).suffix == ".tsv"
        assert (run.results / unquote(link.path)).exists()


def test_the_run_prints_its_findings_and_where_the_report_is(run):
    k = read_table(run.results / "my cohort/subtype/fhclust/clusters.tsv")["cluster"].max()
    assert f"my cohort (simulated data)\n  The samples fall into {k} clusters." in run.printed
    assert f"Report: {run.results / 'report.html'}" in run.printed


def test_ids_and_labels_come_back_as_written(run):
    table = read_table(run.results / "my cohort/classify/gssl/cv_predictions.tsv").set_index(
        "sample"
    )
    assert table["label"].to_dict() == run.truth["label"][:110].dropna().to_dict()
    assert "\t=1+1" not in (run.results / "my cohort/classify/gssl/predictions.tsv").read_text()


def test_a_saved_model_repeats_the_new_samples_predictions_elsewhere(run, workflow):
    shutil.copytree(run.folder / FOLDER / "new", workflow.folder / FOLDER / "new")
    shutil.copy(run.results / "my cohort/classify/gssl/model.npz", workflow.folder)
    workflow.run({"datasets": {"later": {**run.new, "model": "model.npz"}}})
    later = read_table(workflow.results / "later/predictions.tsv")
    first = read_table(run.results / "my cohort/new_samples/classify/predictions.tsv")
    pd.testing.assert_frame_equal(later, first)
    assert (later["predicted"] == later["sample"].map(run.truth["label"])).sum() >= 0.9 * run.truth[
        "label"
    ][110:].count()


def test_snakemakes_own_report_holds_the_figures(run):
    run.run(run.config, "--report", str(run.folder / "all.zip"))
    names = zipfile.ZipFile(run.folder / "all.zip").namelist()
    assert any(name.endswith("subtype-fhclust-survival.svg") for name in names)
