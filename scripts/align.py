import json
from pathlib import Path

from omigraph.pipeline.job import job
from omigraph.reading.alignment import Axes, align

with job(snakemake):
    views = [Axes.load(path) for path in snakemake.input.views]
    alignment = align(views, snakemake.params.cohort, snakemake.params.new)
    Path(snakemake.output[0]).write_text(json.dumps(alignment), encoding="utf-8")
