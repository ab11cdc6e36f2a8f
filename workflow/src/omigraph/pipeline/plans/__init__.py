"""Which jobs a config asks for, by topic. Snakemake's own process runs this, so it stays light."""

from omigraph.pipeline.job import Job
from omigraph.pipeline.plans import classify, prepare, read, report, reuse, statistics, subtype
from omigraph.pipeline.project import DatasetConfig


def dataset_jobs(dataset: DatasetConfig) -> list[Job]:
    """From the dataset's files to its report."""
    topics = (read, prepare, subtype, classify, reuse, statistics)
    jobs = [job for topic in topics for job in topic.jobs(dataset)]
    return [*jobs, report.job(dataset, jobs)]
