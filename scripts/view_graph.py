from omigraph.graphs.neighbours import view_graph
from omigraph.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.storage import save_arrays

with job(snakemake):
    (view,) = load_views(snakemake.input)
    save_arrays(view_graph(view), snakemake.output[0])
