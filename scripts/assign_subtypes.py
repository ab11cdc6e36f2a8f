from omigraph.classify.reuse import assigned_subtypes
from omigraph.core.storage import write_table
from omigraph.pipeline.job import job

with job(snakemake):
    write_table(assigned_subtypes(snakemake.input, snakemake.params.options), snakemake.output[0])
