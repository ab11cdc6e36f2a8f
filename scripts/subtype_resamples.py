from omigraph.core.storage import save_arrays
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.stability import resample

with job(snakemake):
    method, params = snakemake.wildcards.method, snakemake.params
    views = load_views(snakemake.input.views)
    found = resample(method, views, params.k, params.settings, params.seed, params.numbers)
    save_arrays(found, snakemake.output[0])
