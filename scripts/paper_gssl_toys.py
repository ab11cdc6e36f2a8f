from pathlib import Path

from omigraph.core.storage import write_table
from omigraph.paper.gssl.parts import on_toy_data
from omigraph.pipeline.job import job

with job(snakemake):
    folder = Path(snakemake.output.figures[0]).parent
    claims = on_toy_data(folder, snakemake.params.seed, snakemake.params.reduced)
    write_table(claims, snakemake.output.claims)
