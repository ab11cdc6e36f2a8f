from pathlib import Path

import pandas as pd

from omigraph.core.storage import read_table, write_table
from omigraph.paper.claims import claims_table
from omigraph.paper.fhclust import figures, tables
from omigraph.paper.fhclust.comparison_claims import Benchmark
from omigraph.paper.fhclust.results import Results
from omigraph.pipeline.job import job
from omigraph.plots.style import styled

with job(snakemake), styled():
    scores, counts = (
        pd.concat(map(read_table, paths), ignore_index=True)
        for paths in (snakemake.input.scores, snakemake.input.counts)
    )
    results = Results(scores, counts, snakemake.params.simulated)
    for items in (figures, tables):
        items.draw(results, Path(snakemake.output.figures[0]).parent)
    write_table(claims_table("FH-Clust", Benchmark(results).claims()), snakemake.output.claims)
