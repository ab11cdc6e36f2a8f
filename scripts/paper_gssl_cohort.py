from pathlib import Path

from omigraph.core.storage import write_table
from omigraph.paper.gssl.cohort import load_cohort, simulated_cohort
from omigraph.paper.gssl.parts import on_cohort
from omigraph.pipeline.job import job

with job(snakemake):
    dataset, seed, reduced = (snakemake.params[key] for key in ("dataset", "seed", "reduced"))
    cohort = load_cohort(snakemake.input, dataset) if dataset else simulated_cohort(seed, reduced)
    claims = on_cohort(cohort, Path(snakemake.output.figures[0]).parent, seed, reduced)
    write_table(claims, snakemake.output.claims)
