from omigraph.classify.validation.folds import fold_results
from omigraph.classify.validation.loading import load_experiment
from omigraph.classify.validation.results import method_tables
from omigraph.core.storage import load_arrays, write_table
from omigraph.pipeline.job import job

with job(snakemake):
    experiment = load_experiment(snakemake.wildcards.method, snakemake.input, snakemake.params)
    classifier, study = experiment.classifier(), experiment.study
    folds = [fold for path in snakemake.input.chunks for fold in load_arrays(path)]
    folds = folds or fold_results(classifier, study, study.splits())
    for name, table in method_tables(classifier, study, folds).items():
        write_table(table, snakemake.output[name])
