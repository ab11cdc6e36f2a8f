from omigraph.classify.reuse import predictions
from omigraph.job import job
from omigraph.storage import write_table

with job(snakemake):
    table = predictions(snakemake.params.model, snakemake.input, snakemake.params.options)
    write_table(table, snakemake.output[0])
