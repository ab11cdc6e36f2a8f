from pathlib import Path

from omigraph.pipeline.demo import write_simulated, write_wisconsin
from omigraph.pipeline.job import job

with job(snakemake):
    write_simulated(Path(snakemake.output.simulated[0]).parent)
    write_wisconsin(Path(snakemake.output.wisconsin[0]).parent)
