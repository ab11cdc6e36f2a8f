from omigraph.classify.features import feature_table
from omigraph.classify.study import load_study
from omigraph.job import job
from omigraph.preprocessing.prepared import all_samples, load_views
from omigraph.storage import write_table

with job(snakemake):
    views = load_views(snakemake.input.views)
    study = load_study(snakemake.input.sheet, snakemake.params.design, all_samples(views))
    write_table(feature_table(views, study, snakemake.params.top), snakemake.output[0])
