from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.analysis import analyse
from omigraph.subtype.fhclust.relation import load_relations

with job(snakemake):
    params = snakemake.params
    tables = analyse(
        snakemake.wildcards.method,
        load_views(snakemake.input.views),
        params.k,
        params.settings,
        params.seed,
        load_relations(snakemake.input.relations),
    )
    for name, table in tables.items():
        write_table(table, snakemake.output[name])
