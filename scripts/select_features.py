from omigraph.classify.validation.features import feature_table
from omigraph.classify.validation.study import load_study
from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import all_samples, load_views

with job(snakemake):
    views = load_views(snakemake.input.views)
    study = load_study(snakemake.input.sheet, snakemake.params.design, all_samples(views))
    write_table(feature_table(views, study, snakemake.params.top), snakemake.output[0])
