from omigraph.pipeline.job import job
from omigraph.pipeline.provenance import write_versions

with job(snakemake):
    write_versions(snakemake.params.workflow, snakemake.output[0])
