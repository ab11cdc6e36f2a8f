from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet, survival, variables
from omigraph.statistics.risk.groups import risk_tables

with job(snakemake):
    params, sheet = snakemake.params, load_sheet(snakemake.input.sheet)
    clinical = variables(sheet, params.roles["adjust_for"] or params.roles["clinical"])
    views = load_views(snakemake.input.views)
    tables = risk_tables(views, survival(sheet), clinical, params.permutations, params.seed)
    for name, table in tables.items():
        write_table(table, snakemake.output[name])
