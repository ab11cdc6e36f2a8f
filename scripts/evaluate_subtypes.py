from omigraph.job import job
from omigraph.reading.annotations import load_sheet
from omigraph.statistics.evaluation import evaluate, load_clusters
from omigraph.storage import write_table

with job(snakemake):
    params = snakemake.params
    clusters, sheet = load_clusters(snakemake.input.clusters), load_sheet(snakemake.input.sheet)
    for name, table in evaluate(clusters, sheet, params.roles, params.cap, params.seed).items():
        write_table(table, snakemake.output[name])
