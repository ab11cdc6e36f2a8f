"""The tables that a subtyping method writes."""

from omigraph.results.declaration import Tables

CLUSTERS = Tables(
    "subtype/{method}",
    clusters="`sample`, `cluster` (1 is the largest), and for `fhclust` a membership in each",
    criterion="The criterion over k; for `fhclust`, the share of the signal that is explained",
    consensus="The heat map's similarities",
    dendrogram="The heat map's dendrogram",
    views="Each view's `weight` and contribution",
    single_views="Each view's clusters alone",
    stability="Stability under resampling, per cluster",
    stability_samples="The same per sample",
    run="The run in one row",
    left_out="Samples that the method could not use",
)
TREE = Tables(
    "subtype/{method}",
    levels="`fhclust`'s nested cuts: `sample`, `k2`, `k3`, ... `clusters.tsv` is one of them",
    tree="Each `node`, its `parent` and `samples`; its `split` (`distinct` or `graded`), "
    "with that split's `p`, `stability` and level `k`; and its number in `clusters.tsv`",
    level_nodes="The `node` behind each `cluster` of each level `k`",
    level_memberships="Each sample's membership in each node. Those of one level sum to 1",
    level_stability="By level, the mean adjusted Rand index of the resamples with the whole cohort",
)
STRUCTURE = Tables(
    "subtype",
    structure="Whether `fhclust`'s tree has `distinct` groups, and how many. If not, "
    "`clusters.tsv` holds cuts of a continuum",
)
