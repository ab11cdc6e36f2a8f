from omigraph.core.storage import save_arrays
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepare import prepare
from omigraph.reading.annotations import load_sheet
from omigraph.reading.cohort import load_view

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    view = load_view(files.raw, files.alignment)
    covariates = load_sheet(files.covariates[0])[params.regress_out] if files.covariates else None
    all_features = snakemake.wildcards.features == "all"
    save_arrays(prepare(view, params.options, covariates, all_features), snakemake.output[0])
