"""After any edit of the config or of an input, the results are those of a fresh run.

OMIGRAPH_RERUN_STEPS lengthens the random sequences. Each takes every edit once before it repeats.
"""

import os
import re
import shutil
from contextlib import chdir
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from docs.config_reference import page

from edits import EDITS, patched, swap_two_lines, write_files
from omigraph.core.errors import InputError
from omigraph.pipeline.config import resolve
from omigraph.pipeline.plan import Plan
from projects import Workflow, run_here

STEPS = int(os.environ.get("OMIGRAPH_RERUN_STEPS", "2"))
EDITS_PER_STEP = 3
NO_RESULT_DEPENDS_ON = {"/threads", "/memory_factor", "/time_factor"}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("inputs"))
    return folder


def tables(results):
    """Every table that a user would read, less its timings."""
    paths = (path.relative_to(results) for path in results.rglob("*.tsv"))
    return {
        str(path): pd.read_csv(results / path, sep="\t", dtype=str, header=None)
        .pipe(lambda cells: cells.loc[:, cells.iloc[0] != "seconds"])
        .to_csv()
        for path in paths
        if not {"work", "superseded"} & set(path.parts) and path.name != "jobs.tsv"
    }


def assert_fresh(workflow, config, scratch):
    """Compare with a run of the same files in an empty folder. Datasets that left do not count."""
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(
        workflow.folder, scratch, ignore=shutil.ignore_patterns("results", ".snakemake")
    )
    with chdir(workflow.folder):
        steps = Plan(resolve(config)).wanted
    for path in {path for step in steps for path in step.job.files if path not in step.writers}:
        # A model that the config names but no longer makes is one of the user's files.
        if path.startswith("results/") and (workflow.folder / path).exists():
            (scratch / path).parent.mkdir(parents=True)
            shutil.copy(workflow.folder / path, scratch / path)
    run_here(scratch, config)
    expected = tables(scratch / "results")
    kept = {path.partition("/")[0] for path in expected}
    found = {p: text for p, text in tables(workflow.results).items() if p.partition("/")[0] in kept}
    assert sorted(found) == sorted(expected)
    assert [path for path in found if found[path] != expected[path]] == []
    headlines = "results/summary/headlines.txt"
    assert (workflow.folder / headlines).read_text() == (scratch / headlines).read_text()
    figures = [
        sorted(path.name for path in root.glob("results/mine/figures/*.svg"))
        for root in (workflow.folder, scratch)
    ]
    assert figures[0] == figures[1]


def test_every_key_has_an_edit():
    keys = []
    for title, rows in re.findall(r"^## (.*)\n([^#]*)", page(), re.M):
        prefix = "" if "datasets" in title else "/" if "Top" in title else f"/{title.strip('`')}."
        keys += [prefix + key for key in re.findall(r"^\| `(.*?)`", rows, re.M)]
    leaves = {key for key in keys if not any(other.startswith(f"{key}.") for other in keys)}
    assert leaves == set(EDITS)


def test_every_edit_reaches_a_job(inputs):
    def receipts(patches):
        steps = Plan(resolve(patched(patches))).steps.values()
        return {
            step.receipt for step in steps if step.job.action not in ("provenance", "summarise")
        }

    with chdir(inputs):
        idle = {
            key
            for key, edit in EDITS.items()
            if receipts(edit.context) == receipts([*edit.context, edit.change])
        }
    assert idle == NO_RESULT_DEPENDS_ON


@pytest.mark.parametrize("seed", [0, 1])
def test_random_edits(inputs, tmp_path, seed):
    """Each step makes the changes that the last one set the stage for, and undoes earlier ones."""
    rng = np.random.default_rng(seed)
    workflow = Workflow(shutil.copytree(inputs, tmp_path / "project"))
    keys, last = cycle(rng.permutation(sorted(EDITS))), []
    for step in range(STEPS + 1):
        coming = [next(keys) for _ in range(EDITS_PER_STEP)]
        patches = [patch for key in coming for patch in EDITS[key].context]
        patches += [patch for key in last for patch in (*EDITS[key].context, EDITS[key].change)]
        config = patched(patches)
        print(f"step {step}: changed {last}; next {coming}")
        last = coming
        if step and rng.random() < 0.4:
            name = rng.choice(["own/samples.tsv", "own/rna.tsv", "own/protein.tsv"])
            swap_two_lines(workflow.folder / name, rng)
        if (
            "Input error" in (printed := workflow.run(config, succeeds=None))
            or "Config," in printed
        ):
            # Some edits exclude each other. A fresh run must then refuse too.
            with pytest.raises(InputError):
                assert_fresh(workflow, config, tmp_path / "fresh")
        else:
            assert_fresh(workflow, config, tmp_path / "fresh")


def test_edits_that_once_left_old_results(inputs, tmp_path):
    workflow = Workflow(shutil.copytree(inputs, tmp_path / "project"))
    left = {"/datasets.left": {"views": {"rna": {"path": "own/more.tsv"}}, "tasks": []}}
    workflow.run(patched([left, {"/subtype.methods": ["fhclust", "nemo"]}]))
    untouched = tables(workflow.results / "left")
    scores = (workflow.results / "mine/classify/gssl/scores.tsv").read_text()
    own = [workflow.results / "mine" / name for name in ("figures/a.svg", "classify/gssl/a.txt")]
    for path in own:
        path.write_text("mine")

    changes = {
        "label": "coin",
        "regress_out": ["site"],
        "group": "pair",
        "clinical": ["age", "stage"],
        "views.rna.transform": "rank_normal",
        "views.protein.top_variance": 10,
        "/subtype.k": 2,
        "/classify.methods": ["ridge"],
    }
    workflow.run(patched([changes]))
    assert [path.read_text() for path in own] == ["mine", "mine"]
    own[0].unlink()
    assert_fresh(workflow, patched([changes]), tmp_path / "fresh")
    assert tables(workflow.results / "left") == untouched
    (shelf,) = (workflow.results / "mine/superseded").iterdir()
    assert (shelf / "classify/gssl/scores.tsv").read_text() == scores
    assert (shelf / "classify/gssl/model.npz").exists()
    assert (shelf / "subtype/nemo/clusters.tsv").exists()
    assert not (workflow.results / "mine/classify/gssl/model.npz").exists()
    assert not workflow.pending(patched([changes]))

    # Snakemake's own records play no part.
    shutil.rmtree(workflow.folder / ".snakemake")
    assert workflow.pending(patched([changes, {"label": "label"}])) >= {"classify", "report"}
