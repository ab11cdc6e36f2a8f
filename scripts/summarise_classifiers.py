from pathlib import Path

import pandas as pd

from omigraph.classify.validation.comparison import summary_row
from omigraph.core.storage import write_table
from omigraph.pipeline.job import job

with job(snakemake):
    folders = iter(dict.fromkeys(Path(path).parent for path in snakemake.input))
    rows = [
        {"dataset": dataset, "method": method}
        | summary_row(next(folders), design["split"], design["group"])
        for dataset, design in snakemake.params.datasets.items()
        for method in snakemake.params.methods
    ]
    write_table(pd.DataFrame(rows), snakemake.output[0])
