from pathlib import Path

from omigraph.pipeline.job import job
from omigraph.pipeline.provenance import write_checksums

with job(snakemake):
    Path(snakemake.output.config).write_text(snakemake.params.config, encoding="utf-8")
    write_checksums(snakemake.params.files, snakemake.output.inputs)
