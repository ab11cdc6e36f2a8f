"""What Snakemake's own process does when a run ends, in success or in failure."""

from pathlib import Path

from omigraph.pipeline.plan import Plan
from omigraph.pipeline.provenance import write_jobs
from omigraph.pipeline.receipts import set_aside
from omigraph.pipeline.terminal import ERROR_MARK, say


def tidy(plan: Plan) -> None:
    """Set outdated results aside and record the jobs' costs, even if the summary has not run."""
    for dataset in plan.datasets:
        set_aside(Path(dataset.folder), plan.current, plan.needed)
    write_jobs(step.receipt for step in plan.steps.values())


def show_errors(plan: Plan, started: float) -> None:
    """The distinct input errors of the run that began at `started`, and what did finish."""
    logs = (Path(step.log) for step in plan.steps.values())
    fresh = [log for log in logs if log.exists() and log.stat().st_mtime >= started]
    errors = (log.read_text(encoding="utf-8").partition(ERROR_MARK)[2].strip() for log in fresh)
    for message in dict.fromkeys(filter(None, errors)):
        say(f"\n{ERROR_MARK}{message}")
    reports = [step for step in plan.wanted if step.job.stage == "report.report" and step.done]
    if pages := [step.job.outputs["report"] for step in reports]:
        say("\n  ".join(["\nThe other datasets finished:", *pages]))
