from omigraph.core.storage import read_table, write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet
from omigraph.reading.sheet import suspects
from omigraph.statistics.confounding import confounding
from omigraph.statistics.evaluation import load_clusters, single_view_tests
from omigraph.statistics.markers import markers

with job(snakemake):
    files, roles, seed = snakemake.input, snakemake.params.roles, snakemake.params.seed
    clusters, sheet = load_clusters(files.clusters), load_sheet(files.sheet)
    views, kinds = load_views(files.views), suspects(sheet.columns, roles["regressed"])
    tables = {
        **markers(clusters, views, snakemake.params.markers),
        "confounding": confounding(clusters, sheet, kinds, views, seed),
        "single_view_tests": single_view_tests(read_table(files.single_views), sheet, roles, seed),
    }
    for name, table in tables.items():
        write_table(table, snakemake.output[name])
