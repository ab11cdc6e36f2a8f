from pathlib import Path

from omigraph.pipeline.job import job
from omigraph.reading.download import unpack

with job(snakemake):
    unpack(Path(snakemake.input[0]).with_suffix(".zip"), Path(snakemake.output[0]))
