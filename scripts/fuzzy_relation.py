from omigraph.core.storage import save_arrays
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.fhclust.relation import view_relation

with job(snakemake):
    save_arrays(view_relation(*load_views(snakemake.input)), snakemake.output[0])
