from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.reading.annotations import load_sheet
from omigraph.statistics.evaluation import evaluate, load_clusters

with job(snakemake):
    params = snakemake.params
    clusters, sheet = load_clusters(snakemake.input.clusters), load_sheet(snakemake.input.sheet)
    for name, table in evaluate(clusters, sheet, params.roles, params.cap, params.seed).items():
        write_table(table, snakemake.output[name])
