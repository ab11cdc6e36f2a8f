from omigraph.core.storage import load_arrays, read_table, write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.stability import resample, stability_tables

with job(snakemake):
    method, params, given = snakemake.wildcards.method, snakemake.params, snakemake.input
    views = load_views(given.views)
    found = resample(method, views, params.k, params.settings, params.seed, params.numbers)
    for chunk in given.chunks:
        found |= load_arrays(chunk)
    tables = stability_tables(read_table(given.clusters), read_table(given.summary), found)
    for name, table in tables.items():
        write_table(table, snakemake.output[name])
