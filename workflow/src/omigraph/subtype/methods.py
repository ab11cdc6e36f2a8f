"""The table of subtyping methods. Snakemake's process reads it, so it imports no numerics."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from omigraph.subtype.base import Subtyper


@dataclass(frozen=True)
class Entry:
    """A method: `module` defines the `Subtyper` called `name`.

    `description` completes "Samples were clustered by TITLE (...)". `settings` names the further
    keys of the config's `subtype` section that it reads. A `dense` method holds n x n matrices. A
    `costly` one is resampled only on request. One with a `tree` gives nested levels.
    """

    module: str
    name: str
    title: str
    description: str
    reference: str = ""
    settings: tuple[str, ...] = ()
    dense: bool = True
    costly: bool = False
    tree: bool = False

    def estimator(self) -> type["Subtyper"]:
        """The method's class."""
        return getattr(import_module(self.module), self.name)


_FHCLUST = (
    "Ciaramella, Nardone and Staiano (2020). Data integration by fuzzy similarity-based "
    "hierarchical clustering. BMC Bioinformatics 21 (Suppl 10), 350."
)
_BENCHMARK = (
    "Rappoport and Shamir (2018). Multi-omic and multi-view clustering algorithms: review and "
    "cancer benchmark. Nucleic Acids Research 46, 10546."
)
_SNF = (
    "Wang et al. (2014). Similarity network fusion for aggregating data types on a genomic scale. "
    "Nature Methods 11, 333."
)
_NEMO = (
    "Rappoport and Shamir (2019). NEMO: cancer subtyping by integration of partial multi-omic "
    "data. Bioinformatics 35, 3348."
)
_PUBLISHED, _BASELINES = "omigraph.subtype.published", "omigraph.subtype.baselines"

METHODS = {
    "fhclust": Entry(
        "omigraph.subtype.fhclust.estimator", "FHClust", "FH-Clust",
        "omigraph's own method, which keeps only the outline of the published one: a tree that "
        "splits at tested gaps, and elsewhere by fuzzy c-means on the views' neighbour graphs",
        _FHCLUST, ("null_draws",), dense=False, tree=True,
    ),
    "fhclust_paper": Entry(
        f"{_PUBLISHED}.paper", "FHClustPaper", "FH-Clust as published",
        "fuzzy memberships, a similarity per view, and the min-transitive closure of their maximum",
        _FHCLUST, ("membership", "exponent", "similarity"),
    ),
    "fhclust_authors": Entry(
        f"{_PUBLISHED}.authors", "FHClustAuthors", "FH-Clust as in its authors' script",
        "Ward's linkage on the composed min-transitive closures of the views", _FHCLUST,
    ),
    "kmeans": Entry(
        f"{_BASELINES}.kmeans", "KMeans", "k-means",
        "on the concatenated views, as in a published benchmark", _BENCHMARK, dense=False,
    ),
    "spectral": Entry(
        f"{_BASELINES}.spectral", "Spectral", "Spectral clustering",
        "of the concatenated views, as in a published benchmark", _BENCHMARK, ("neighbours",),
    ),
    "lracluster": Entry(
        f"{_BASELINES}.lracluster", "LRAcluster", "LRAcluster",
        "a reimplementation: k-means in a Gaussian low-rank fit to all views", _BENCHMARK,
        dense=False,
    ),
    "pins": Entry(
        f"{_BASELINES}.pins", "PINS", "PINS",
        "a reimplementation: each view's k-means partition that best withstands noise, merged",
        _BENCHMARK, costly=True,
    ),
    "snf": Entry(
        f"{_BASELINES}.snf", "SNF", "SNF",
        "similarity network fusion and spectral clustering, as in SNFtool", _SNF,
        ("neighbours", "snf_rounds"),
    ),
    "mcca": Entry(
        f"{_BASELINES}.mcca", "MCCA", "Sparse multiple CCA",
        "a reimplementation, with k-means of the canonical variates", _BENCHMARK, dense=False,
    ),
    "nemo": Entry(
        f"{_BASELINES}.nemo", "NEMO", "NEMO",
        "spectral clustering of the views' averaged neighbour graphs, as published", _NEMO,
        ("neighbours",),
    ),
}  # fmt: skip
