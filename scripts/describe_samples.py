from omigraph.core.storage import write_table
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet
from omigraph.statistics.evaluation import label_associations
from omigraph.statistics.sample_map import sample_map

with job(snakemake):
    params, sheet = snakemake.params, load_sheet(snakemake.input.sheet)
    write_table(sample_map(load_views(snakemake.input.views)), snakemake.output.map)
    write_table(label_associations(sheet, params.roles, params.seed), snakemake.output.associations)
