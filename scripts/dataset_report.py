from pathlib import Path

from omigraph.pipeline.job import job
from omigraph.report.figures import draw_figures
from omigraph.report.page import write_page
from omigraph.report.results import Results

with job(snakemake):
    page = Path(snakemake.output.page)
    results = Results(page.parent, snakemake.input.tables, snakemake.params.config)
    draw_figures(results)
    write_page([results], snakemake.input.versions, page)
