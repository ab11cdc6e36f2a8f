"""The job that draws a dataset's figures and writes its page, its patients and its workbook."""

from collections.abc import Sequence
from importlib.metadata import version

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import DatasetConfig
from omigraph.pipeline.step import INDEX
from omigraph.results.report import OVERALL

TEMPLATES = "omigraph.report.templates"


def job(dataset: DatasetConfig, earlier: Sequence[Job]) -> Job:
    """`earlier` are the dataset's other jobs."""
    folder = dataset.folder
    read = {path for job in earlier if not job.optional for path in job.reads}
    run = [job for job in earlier if not job.optional or read.intersection(job.outputs.values())]
    written = [path for job in run for path in job.outputs.values()]
    tables = [p for p in written if p.endswith(".tsv") and "/work/" not in p.removeprefix(folder)]
    maps = [f"{made}/{INDEX}" for job in run for made in job.folders.values()]
    sections = {key: dataset.sections[key] for key in ("seed", "subtype", "classify", "report")}
    return Job(
        "report.report",
        dataset.cohort,
        inputs={"tables": tables, "sheet": dataset.cohort.sheet(), "maps": maps},
        params={"settings": {**dataset.keys, **sections}, "snakemake": version("snakemake")},
        outputs={**OVERALL.paths(folder), "part": f"{folder}/work/report.json"},
        folders={"figures": f"{folder}/figures"},
        modules=[TEMPLATES],
        memory={"samples": 2e4, "input": 10},
        time={"samples": 2e3},
    )
