from omigraph.reading.cohort import load_view

from omigraph.job import job
from omigraph.preprocessing.prepare import prepare
from omigraph.storage import save_arrays

with job(snakemake):
    view = load_view(snakemake.input.raw, snakemake.input.alignment)
    all_features = snakemake.wildcards.features == "all"
    save_arrays(prepare(view, snakemake.params.options, None, all_features), snakemake.output[0])
