import pandas as pd

from omigraph.core.storage import read_table, write_table
from omigraph.pipeline.job import job

with job(snakemake):
    parts = [read_table(path, ["published", "measured", "default"]) for path in snakemake.input]
    write_table(pd.concat(parts), snakemake.output[0])
