"""The tables that a subtyping method writes."""

from omigraph.results.declaration import Tables

CLUSTERS = Tables(
    "subtype/{method}",
    clusters="`sample`, `cluster` (1 is the largest), and for `fhclust` a membership in each",
    criterion="The criterion over k",
    consensus="The heat map's similarities",
    dendrogram="The heat map's dendrogram",
    views="Each view's contribution",
    single_views="Each view's clusters alone",
    stability="Stability under resampling, per cluster",
    stability_samples="The same per sample",
    run="The run in one row",
    left_out="Samples that the method could not use",
)
STRUCTURE = Tables(
    "subtype",
    structure="Whether the data has clusters at all. If not, `clusters.tsv` holds the best split",
)
