"""One run with every feature on and markup in every name, and its report in a browser."""

import base64
import json
import re
import shutil
import subprocess
import zipfile
from contextlib import chdir
from urllib.parse import unquote, urlparse

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from omigraph.core.storage import read_table
from omigraph.pipeline.config import resolve
from omigraph.pipeline.plan import Plan
from omigraph.pipeline.runner import execute
from omigraph.report.page import COLUMNS
from omigraph.simulate import cohort
from projects import Workflow, run_here
from report_runs import written

SCRIPT = '<script>alert("x")</script>'
CLASSES = [SCRIPT, "$x_$ & it's", "=1+1"]
NAMES = {1: "{=SUM(A1)}", 2: "</script><b>it's"}
VARIABLE = "<img src=x onerror=alert(1)> $a^$ with a very long name indeed"
FOLDER = "it's $HOME; {odd} data"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("page"))
    simulated = cohort(150, 3, {"rna": 100, "protein": 80}, effect=2, labelled=0.7)
    ids = {
        old: f"<b>pt{n}" if n % 2 else f"{n:07}" for n, old in enumerate(simulated.samples.index)
    }
    table = simulated.samples.rename(index=ids, columns={"stage": VARIABLE})
    table["label"] = table["label"].map(
        dict(zip(table["label"].dropna().unique(), CLASSES, strict=True))
    )
    table["batch"] = [1, 2, 3] * 50
    views = {name: v.rename(index=ids).add_prefix("$<i>") for name, v in simulated.views.items()}
    settings = {}
    for part, rows in {"old": slice(110), "new": slice(110, None)}.items():
        own = {name: view[rows] for name, view in views.items()}
        settings[part] = written(workflow.folder, own, table[rows], f"{FOLDER}/{part}")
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
        "subtype": {"methods": ["fhclust", "fhclust_paper"], "resamples": 5, "names": NAMES},
        "classify": {
            "methods": ["gssl", "gssl_paper"],
            "folds": 3,
            "repeats": 3,
            "analyses": ["view_ablation", "view_subsets", "learning_curve", "permutation"],
            "permutations": 19,
        },
        "statistics": {"risk_permutations": 19, "permutations": 10_000},
    }
    workflow.truth, workflow.new = table, settings["new"]
    run_here(workflow.folder, workflow.config)
    return workflow


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, run):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto((run.results / "report.html").as_uri())
    yield page
    page.close()


def each(page, selector, expression):
    return page.eval_on_selector_all(selector, f"all => all.map(e => {expression})")


def unfold(page):
    each(page, "details", "e.open = true")


def overflowing(page):
    """Whatever reaches past the page, and text that reaches past its cell."""
    outside = "e.getBoundingClientRect().right > document.documentElement.clientWidth + 1"
    clipped = "e.matches('td, th, dd') && e.scrollWidth > e.clientWidth + 1"
    found = each(page, "main *", f"({outside} || {clipped}) && e.outerHTML.slice(0, 200)")
    return list(filter(None, found))


@pytest.mark.parametrize("name", ["report.html", "my cohort/report.html"])
def test_the_page_is_self_contained_and_shows_markup_as_text(browser, run, name):
    address, events, page = (run.results / name).as_uri(), [], browser.new_page()
    for kind in ("console", "pageerror", "dialog", "request"):
        page.on(kind, lambda event: events.append(getattr(event, "url", event)))
    page.goto(address)
    unfold(page)
    page.select_option(".map select", VARIABLE)
    assert [event for event in events if not str(event).startswith("data:")] == [address]
    assert not page.locator("b, u, main script:not([type='application/json'])").count()
    text = page.text_content("main")
    assert all(own in text for own in [*CLASSES, VARIABLE, "<b>pt", "Simulated data"])
    images = each(page, "img", "[e.naturalWidth, e.src]")
    assert len(images) >= 10
    assert all(width > 0 for width, _ in images)
    assert any("$x_$" in base64.b64decode(source.split(",")[1]).decode() for _, source in images)
    links = [link for link in map(urlparse, each(page, "a", "e.href")) if link.scheme == "file"]
    files = {run.results / unquote(link.path) for link in links}
    assert {link.fragment for link in links} <= {"", *each(page, "[id]", "e.id")}
    assert all(file.exists() for file in files)
    assert {run.results / "report.html", run.results / "my cohort/report.html"} <= files
    assert sum(file.suffix in (".pdf", ".png") for file in files) == 2 * len(images)


def test_the_first_screen_has_the_findings(page):
    box = page.locator(".overview").bounding_box()
    assert box["y"] + box["height"] < 720
    assert each(page, ".overview thead th", "e.textContent")[1:5] == list(COLUMNS[:4])


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    unfold(page)
    assert page.locator("nav").bounding_box()["height"] < 60
    assert overflowing(page) == []


def test_it_prints_whole(page, run, tmp_path):
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less its margins.
    assert overflowing(page) == []
    hidden = each(page, "main :is(h3, h4, tr:has(td), img, p:not(.files))", "!e.checkVisibility()")
    assert not any(hidden)
    if shutil.which("pdftotext"):
        printed = subprocess.check_output(["pdftotext", tmp_path / "page.pdf", "-"], text=True)
        assert all(sample in printed for sample in run.truth.index)
        assert "Hazard ratios" in printed


def test_it_reads_without_scripts(browser, run):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto((run.results / "report.html").as_uri())
    page.click("summary:has(h3:text-is('Samples'))")
    assert "<b>pt149" in page.inner_text("main")
    assert page.locator(".map img").is_visible()


def test_a_sample_can_be_found_in_the_table_and_on_the_map(page, run):
    page.fill("#find input", "PT77")
    page.keyboard.press("Enter")
    shown = page.locator("[aria-label='All samples'] tbody tr:visible")
    own = read_table(run.results / "my cohort/patients.tsv").set_index("sample").loc["<b>pt77"]
    assert shown.count() == 1
    assert f"{own['membership']:.0%}"[:2] in shown.inner_text()
    assert own["predicted"] in shown.inner_text()

    canvas, points = page.locator("canvas"), json.loads(page.text_content(".map script"))
    before = canvas.evaluate("e => e.toDataURL()")
    page.select_option(".map select", "age")
    assert canvas.evaluate("e => e.toDataURL()") != before
    place, scale = points["ids"].index("<b>pt77"), canvas.bounding_box()["width"] / 1500
    x, y = 30 + 1.44 * points["x"][place], 970 - 0.94 * points["y"][place]
    canvas.hover(position={"x": x * scale, "y": y * scale})
    tip = page.inner_text(".tip")
    assert "<b>pt77" in tip and f"age: {run.truth['age']['<b>pt77']:.0f}" in tip


def test_the_switch_shows_a_level_and_the_map_follows(page, run):
    unfold(page)
    levels = read_table(run.results / "my cohort/subtype/fhclust/levels.tsv")
    k = int(levels.columns[-1][1:])
    page.locator("label.level").last.click()
    rows = page.locator(".panel:visible td:nth-child(2)").all_inner_texts()
    assert sorted(map(int, rows)) == sorted(levels[f"k{k}"].value_counts())
    assert page.input_value(".map select") == f"Level {k}"


def test_the_subtypes_names_are_in_tables_figures_and_the_page(page, run):
    folder = run.results / "my cohort"
    assert set(NAMES.values()) <= set(read_table(folder / "patients.tsv")["cluster_name"])
    for figure in ("tree", "survival", "markers"):
        svg = (folder / f"figures/subtype-fhclust-{figure}.svg").read_text()
        assert NAMES[1] in svg and "Subtype 1" not in svg
    own = "[id$=-subtypes], [id$=-survival], [id$=-clinical], [id$=-markers]"
    text = " ".join(each(page, own, "e.textContent"))
    assert all(name in text for name in NAMES.values())
    assert not re.search(r"(Subtype|Cluster)s? [12]\b", text)


def test_a_table_sorts_by_number(page):
    unfold(page)
    table = page.locator("[id$=-markers] table", has_text="FDR").first
    table.get_by_role("columnheader", name="FDR").click()
    values = table.locator("td[data-value]").evaluate_all("all => all.map(e => +e.dataset.value)")
    assert len(set(values)) > 20
    assert values == sorted(values)


def test_each_patient_has_one_row_and_one_call(run):
    folder = run.results / "my cohort"
    patients = read_table(folder / "patients.tsv").set_index("sample")
    assert sorted(patients.index) == sorted(run.truth.index)
    assert patients[["cluster", "predicted"]].notna().all(axis=None)
    for name in ("subtype/fhclust/clusters", "new_samples/classify/predictions"):
        table = read_table(folder / f"{name}.tsv").set_index("sample").dropna(axis=1)
        pd.testing.assert_frame_equal(
            patients.loc[table.index, list(table)], table, check_dtype=False
        )
    held = read_table(folder / "classify/gssl/cv_predictions.tsv").groupby("sample")["predicted"]
    assert all(patients["predicted"][sample] in calls.mode().values for sample, calls in held)


def test_the_workbook_has_every_table_and_no_formula(run):
    folder = run.results / "my cohort"
    book = openpyxl.load_workbook(folder / "tables.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert set(CLASSES) <= {cell.value for cell in cells}
    sheets = {file: name for name, file, *_ in list(book["Contents"].values)[1:]}
    files = (path for path in folder.rglob("*.tsv") if "work" not in path.relative_to(folder).parts)
    assert set(sheets) == {str(path.relative_to(folder)) for path in files if len(read_table(path))}
    header, *rows = book[sheets["classify/gssl/class_scores.tsv"]].values
    table = read_table(folder / "classify/gssl/class_scores.tsv")
    pd.testing.assert_frame_equal(pd.DataFrame(rows, columns=header), table, check_dtype=False)


def test_a_page_for_sharing_names_no_sample(run, tmp_path):
    shutil.copytree(run.folder, tmp_path, dirs_exist_ok=True)
    with chdir(tmp_path):
        for step in Plan(resolve({**run.config, "report": {"sample_ids": False}})).wanted:
            if step.job.action in ("report", "summarise"):
                execute(json.loads(step.call), 1, {})
    folder = tmp_path / "results" / "my cohort"
    texts = [path.read_text() for path in (folder / "report.html", folder.parent / "report.html")]
    texts += [path.read_text() for path in folder.glob("figures/*.svg")]
    texts = [re.sub(r"base64,[^\"]*", "", text) for text in texts]
    book = openpyxl.load_workbook(folder / "tables.xlsx")
    texts += [str(value) for sheet in book for row in sheet.values for value in row]
    assert '.tsv"' not in texts[0]
    assert "onerror" not in (folder / "figures/subtype-fhclust-markers.svg").read_text()
    assert "Survival" in texts[0] and len(book.sheetnames) > 20
    assert not re.search(r"pt\d|(?<![\d.])0000\d{3}\b", " ".join(texts))


def test_the_run_ends_with_the_leads_of_its_headlines(run, page):
    name, *leads = (run.results / "summary/headlines.txt").read_text().splitlines()
    assert name == "my cohort (simulated data)"
    assert len(leads) == page.locator(".overview .mark").count()
    assert all(lead.strip() in " ".join(page.inner_text("main").split()) for lead in leads)


def test_ids_and_labels_come_back_as_written(run):
    table = read_table(run.results / "my cohort/classify/gssl/cv_predictions.tsv").set_index(
        "sample"
    )
    assert table["label"].to_dict() == run.truth["label"][:110].dropna().to_dict()
    assert "\t=1+1" not in (run.results / "my cohort/classify/gssl/predictions.tsv").read_text()


def test_a_saved_model_repeats_the_new_samples_predictions_elsewhere(run, workflow):
    shutil.copytree(run.folder / FOLDER / "new", workflow.folder / FOLDER / "new")
    shutil.copy(run.results / "my cohort/new_samples/classify/gssl/model.npz", workflow.folder)
    run_here(workflow.folder, {"datasets": {"later": {**run.new, "model": "model.npz"}}})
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
