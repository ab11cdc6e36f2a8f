from pathlib import Path

from omigraph.demo import write_simulated, write_wisconsin
from omigraph.job import job

with job(snakemake):
    write_simulated(Path(snakemake.output.simulated[0]).parent)
    write_wisconsin(Path(snakemake.output.wisconsin[0]).parent)
