from omigraph.classify.reuse import predictions
from omigraph.core.storage import write_table
from omigraph.pipeline.job import job

with job(snakemake):
    # The user's own file comes as a param, so that this job can say if it is missing.
    model = snakemake.params.get("model") or snakemake.input.model
    table = predictions(model, snakemake.input, snakemake.params.options)
    write_table(table, snakemake.output[0])
