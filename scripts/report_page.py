from pathlib import Path

from omigraph.pipeline.job import job
from omigraph.report.findings.summary import headlines
from omigraph.report.page import write_page
from omigraph.report.results import Results

with job(snakemake):
    page, config = Path(snakemake.output.page), snakemake.params.config
    datasets = [
        Results(page.parent / n, snakemake.input.tables, config) for n in config["datasets"]
    ]
    write_page(datasets, snakemake.input.versions, page)
    Path(snakemake.output.headlines).write_text(headlines(datasets), encoding="utf-8")
