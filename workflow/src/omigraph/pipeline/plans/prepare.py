"""The job that prepares a dataset's views. It reads no label, so it outlasts most edits."""

from collections.abc import Iterator

from omigraph.pipeline.job import Job
from omigraph.pipeline.plans.read import preparation
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.quality import DESIGN

STORED = ("prepared/top", "prepared/all", "graphs")


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    cohort, keys = dataset.cohort, dataset.keys
    # A view's own `regress_out` replaces its dataset's.
    regressed = {
        view: list(keys["views"][view].get("regress_out", keys["regress_out"]))
        for view in cohort.views
    }
    covariates = {"covariates": cohort.sheet("covariates")} if any(regressed.values()) else {}
    yield Job(
        "prepare.prepare",
        cohort,
        inputs={"raw": cohort.raw, "alignment": cohort.alignment, **covariates},
        params={
            "options": {view: preparation(cohort, view) for view in cohort.views},
            "regressed": regressed,
        },
        outputs={
            f"{folder}/{view}": path
            for folder in STORED
            for view, path in dataset.per_view(folder).items()
        }
        | DESIGN.paths(dataset.folder),
        memory={"raw": 40, "samples": 20e3},
        time={"raw": 1, "pairs": 0.01},
        optional=True,
        checked=True,
    )
