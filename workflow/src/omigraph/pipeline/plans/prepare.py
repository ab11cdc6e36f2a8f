"""The job that prepares a dataset's views. It reads no label, so it outlasts most edits."""

from collections.abc import Iterator, Sequence
from typing import Any

from omigraph.pipeline.job import Job
from omigraph.pipeline.plans.read import preparation
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.quality import DESIGN


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    inputs, params = preparing(dataset, dataset.cohort.views)
    graphs = "classify" in dataset.tasks
    stored = ["prepared/top", "prepared/all", *["graphs"] * graphs]
    yield Job(
        "prepare.prepare",
        dataset.cohort,
        inputs=inputs,
        params={**params, "graphs": graphs},
        outputs={
            f"{folder}/{view}": path
            for folder in stored
            for view, path in dataset.per_view(folder).items()
        }
        | DESIGN.paths(dataset.folder),
        memory={"raw": 14, "samples": 20e3},
        time={"raw": 0.2, "pairs": 0.01},
        optional=True,
        checked=True,
    )


def preparing(
    dataset: DatasetConfig, views: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The inputs and params that it takes to prepare these views."""
    cohort = dataset.cohort
    regressed = {view: dataset.regress_out(view) for view in views}
    covariates = {"covariates": cohort.sheet("covariates")} if any(regressed.values()) else {}
    raw = {view: cohort.raw[view] for view in views}
    options = {view: preparation(cohort, view) for view in views}
    inputs = {"raw": raw, "alignment": cohort.alignment, **covariates}
    return inputs, {"options": options, "regressed": regressed}
