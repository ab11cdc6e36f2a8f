from omigraph.core.storage import save_arrays
from omigraph.graphs.neighbours import view_graph
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views

with job(snakemake):
    (view,) = load_views(snakemake.input)
    save_arrays(view_graph(view), snakemake.output[0])
