"""The last job: the tables and the page over all datasets."""

from collections.abc import Sequence

from omigraph.pipeline.job import Job
from omigraph.pipeline.plans.report import TEMPLATES
from omigraph.pipeline.project import DatasetConfig
from omigraph.pipeline.step import Step

PAGE = "results/report.html"
HEADLINES = "results/summary/headlines.txt"


def job(
    datasets: Sequence[DatasetConfig],
    earlier: Sequence[Step],
    current: list[str],
    needed: list[str],
) -> Job:
    """`current` and `needed` are as in `receipts.set_aside`."""
    reports = [step.job for step in earlier if step.job.stage == "report.report"]
    tasks = [task for task in ("subtype", "classify") if any(task in d.tasks for d in datasets)]
    return Job(
        "summary.summarise",
        inputs={
            "made": [path for step in earlier for path in step.outputs],
            "parts": [report.outputs["part"] for report in reports],
        },
        params={
            "datasets": {
                dataset.name: report.params["settings"]
                for dataset, report in zip(datasets, reports, strict=True)
            },
            "receipts": [step.receipt for step in earlier],
            "current": current,
            "needed": needed,
        },
        outputs={
            "page": PAGE,
            "headlines": HEADLINES,
            **{task: f"results/summary/{task}.tsv" for task in tasks},
        },
        modules=[TEMPLATES],
        local=True,
    )
