import numpy as np

from omigraph.classify.validation.comparison import comparisons
from omigraph.classify.validation.study import load_study
from omigraph.core.storage import load_arrays, read_table, write_table
from omigraph.pipeline.job import job

with job(snakemake):
    ids = [load_arrays(path, ["samples"])["samples"] for path in snakemake.input.views]
    study = load_study(snakemake.input.sheet, snakemake.params.design, np.unique(np.hstack(ids)))
    tables = map(read_table, snakemake.input.predictions)
    predictions = dict(zip(snakemake.params.methods, tables, strict=True))
    write_table(comparisons(predictions, study), snakemake.output[0])
