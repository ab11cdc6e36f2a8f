from omigraph.classify.validation.folds import fold_results
from omigraph.classify.validation.loading import load_experiment
from omigraph.core.storage import save_arrays
from omigraph.pipeline.job import job

with job(snakemake):
    experiment = load_experiment(snakemake.wildcards.method, snakemake.input, snakemake.params)
    study, chunk = experiment.study, (int(snakemake.wildcards.chunk), snakemake.params.chunks)
    folds = fold_results(experiment.classifier(), study, study.splits(), *chunk)
    save_arrays(folds, snakemake.output[0])
