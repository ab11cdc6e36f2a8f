from pathlib import Path

from omigraph.pipeline.job import job
from omigraph.reading.download import obtain

with job(snakemake):
    record = Path(snakemake.output[0])
    archive = record.with_suffix(".zip")
    record.write_text(f"{obtain(archive, snakemake.params.settings)}  {archive.name}\n")
