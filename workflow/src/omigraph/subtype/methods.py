"""The table of subtyping methods. The Snakefile reads it, so it imports no numerical library."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """A method: `module` defines its `cluster`, as `subtype.base.Method` describes.

    `settings` names the keys of the config's `subtype` section that it reads. A `partial` method
    uses samples that lack some views. A `dense` one holds n x n matrices. A `costly` one is
    resampled only on request.
    """

    module: str
    title: str
    settings: tuple[str, ...] = ("max_k",)
    partial: bool = False
    dense: bool = True
    costly: bool = False


METHODS = {
    "fhclust": Entry("omigraph.subtype.fhclust.method", "FH-Clust", partial=True, dense=False),
    "fhclust_paper": Entry(
        "omigraph.subtype.published.paper",
        "FH-Clust as published",
        ("max_k", "membership", "exponent", "similarity"),
    ),
    "fhclust_authors": Entry(
        "omigraph.subtype.published.authors", "FH-Clust as in its authors' script"
    ),
    "kmeans": Entry("omigraph.subtype.baselines.kmeans", "k-means", dense=False),
    "spectral": Entry(
        "omigraph.subtype.baselines.spectral", "Spectral clustering", ("max_k", "neighbours")
    ),
    "lracluster": Entry("omigraph.subtype.baselines.lracluster", "LRAcluster", dense=False),
    "pins": Entry("omigraph.subtype.baselines.pins", "PINS", costly=True),
    "snf": Entry("omigraph.subtype.baselines.snf", "SNF", ("max_k", "neighbours", "snf_rounds")),
    "mcca": Entry("omigraph.subtype.baselines.mcca", "Sparse multiple CCA", dense=False),
    "nemo": Entry("omigraph.subtype.baselines.nemo", "NEMO", ("max_k", "neighbours"), partial=True),
}
