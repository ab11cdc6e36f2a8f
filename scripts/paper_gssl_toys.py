from pathlib import Path

from omigraph.job import job
from omigraph.paper.gssl.parts import on_toy_data
from omigraph.storage import write_table

with job(snakemake):
    folder = Path(snakemake.output.figures[0]).parent
    claims = on_toy_data(folder, snakemake.params.seed, snakemake.params.reduced)
    write_table(claims, snakemake.output.claims)
