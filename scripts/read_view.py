from omigraph.core.storage import save_arrays
from omigraph.pipeline.job import job
from omigraph.reading.views import read_view

with job(snakemake):
    raw = read_view(snakemake.wildcards.view, snakemake.params.view, snakemake.params.new)
    save_arrays(raw, snakemake.output[0])
