from omigraph.pipeline.job import job
from omigraph.reading.annotations import save_sheet
from omigraph.reading.cohort import load_alignment
from omigraph.reading.sheet import build_sheet

with job(snakemake):
    sheet = build_sheet(snakemake.params.cohort, load_alignment(snakemake.input.alignment))
    save_sheet(sheet, snakemake.output[0])
