from omigraph.classify.reuse import subtype_model
from omigraph.pipeline.job import job

with job(snakemake):
    subtype_model(snakemake.input, snakemake.params.seed).save(snakemake.output[0])
