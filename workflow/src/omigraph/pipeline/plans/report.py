"""The job that draws a dataset's figures and writes its page."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import DatasetConfig

TEMPLATES = "omigraph.report.templates"


def job(dataset: DatasetConfig, earlier: Iterable[Job]) -> Job:
    """`earlier` are the dataset's other jobs."""
    written = [path for job in earlier if not job.optional for path in job.outputs.values()]
    tables = [path for path in written if "/work/" not in path.removeprefix(dataset.folder)]
    return Job(
        "report.report",
        dataset.cohort,
        inputs={"tables": [*tables, *(cohort.sheet() for cohort in dataset.cohorts)]},
        params={"config": quoted(dataset), "snakemake": version("snakemake")},
        outputs={"report": f"{dataset.folder}/report.html"},
        folders={"figures": f"{dataset.folder}/figures"},
        modules=[TEMPLATES],
        memory={"samples": 5e3},
    )


def quoted(dataset: DatasetConfig) -> dict[str, Any]:
    """What the report takes from the config."""
    sections = {key: dataset.sections[key] for key in ("seed", "subtype", "classify")}
    return {**sections, "datasets": {dataset.name: dataset.keys}}
