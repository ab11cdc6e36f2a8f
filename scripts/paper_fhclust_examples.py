from pathlib import Path

from omigraph.core.storage import write_table
from omigraph.paper.claims import claims_table
from omigraph.paper.fhclust.example_figures import draw
from omigraph.paper.fhclust.examples import claims
from omigraph.pipeline.job import job
from omigraph.plots.style import styled

with job(snakemake), styled():
    draw(Path(snakemake.output.figures[0]).parent, snakemake.params.seed)
    found = claims(snakemake.params.draws, snakemake.params.seed)
    write_table(claims_table("FH-Clust", found), snakemake.output.claims)
