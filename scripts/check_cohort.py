from pathlib import Path

from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.quality import overview, quality
from omigraph.reading.annotations import save_sheet
from omigraph.reading.cohort import load_alignment, load_view
from omigraph.reading.sheet import build_sheet

with job(snakemake):
    files, params, output = snakemake.input, snakemake.params, snakemake.output
    alignment = load_alignment(files.alignment)
    save_sheet(build_sheet(params.cohort, alignment, params.new, extras=True), output.sheet)
    loaded = (load_view(path, files.alignment) for path in files.views)
    samples, views = quality(loaded, alignment, params.options, params.new)
    write_table(samples, output.samples)
    write_table(views, output.views)
    Path(output.overview).write_text(overview(snakemake.wildcards.cohort, views, samples), "utf-8")
