from importlib import import_module

from omigraph.classify.methods import ANALYSES
from omigraph.classify.validation.loading import load_experiment
from omigraph.core.storage import write_table
from omigraph.pipeline.job import job

with job(snakemake):
    experiment = load_experiment(snakemake.wildcards.method, snakemake.input, snakemake.params)
    analysis = snakemake.params.analysis
    run = getattr(import_module(ANALYSES[analysis].module), analysis)
    for name, table in run(experiment).items():
        write_table(table, snakemake.output[name])
