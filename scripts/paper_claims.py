import pandas as pd

from omigraph.job import job
from omigraph.storage import read_table, write_table

with job(snakemake):
    parts = [read_table(path, ["published", "measured", "default"]) for path in snakemake.input]
    write_table(pd.concat(parts), snakemake.output[0])
