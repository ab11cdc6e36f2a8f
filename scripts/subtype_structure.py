from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.structure import structure_test

with job(snakemake):
    views, params = load_views(snakemake.input), snakemake.params
    write_table(structure_test(views, params.seed, params.draws), snakemake.output[0])
