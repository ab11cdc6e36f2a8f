from pathlib import Path

from omigraph.pipeline.demo import write_cohort
from omigraph.pipeline.job import job
from omigraph.simulate import cohort

with job(snakemake):
    samples, subtypes = snakemake.params.shape
    simulated = cohort(samples, subtypes, missing=0, seed=snakemake.params.seed + subtypes)
    write_cohort(simulated.views, simulated.samples, Path(snakemake.output.samples).parent)
