from pathlib import Path

from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.statistics.summary import subtype_summary

with job(snakemake):
    table = subtype_summary(Path("results"), snakemake.params.datasets, snakemake.params.methods)
    write_table(table, snakemake.output[0])
