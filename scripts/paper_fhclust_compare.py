import json
from pathlib import Path

from omigraph.core.storage import write_table
from omigraph.paper.fhclust.comparison import compare
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.reading import annotations

with job(snakemake):
    params, sheet = snakemake.params, annotations.load_sheet(snakemake.input.sheet)
    scores, counts = compare(
        load_views(snakemake.input.views),
        annotations.survival(sheet),
        annotations.variables(sheet, params.clinical),
        params.methods,
        params.permutations,
        params.seed,
    )
    shapes = json.loads(Path(snakemake.input.alignment).read_text())["views"]
    counts.insert(2, "read", [shapes[view]["features"] for view in counts["view"]])
    for table, path in ((scores, snakemake.output.scores), (counts, snakemake.output.counts)):
        table.insert(0, "dataset", snakemake.wildcards.dataset)
        write_table(table, path)
