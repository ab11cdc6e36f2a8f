from pathlib import Path

from omigraph.job import job
from omigraph.statistics.summary import subtype_summary
from omigraph.storage import write_table

with job(snakemake):
    table = subtype_summary(Path("results"), snakemake.params.datasets, snakemake.params.methods)
    write_table(table, snakemake.output[0])
