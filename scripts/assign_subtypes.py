from omigraph.classify.reuse import assigned_subtypes
from omigraph.job import job
from omigraph.storage import write_table

with job(snakemake):
    write_table(assigned_subtypes(snakemake.input, snakemake.params.options), snakemake.output[0])
