"""What each method is and where it comes from, in the words of a manuscript."""

from dataclasses import dataclass

REFERENCES = {
    "fhclust": "Ciaramella, Nardone and Staiano (2020). Data integration by fuzzy similarity-based "
    "hierarchical clustering. BMC Bioinformatics 21 (Suppl 10), 350.",
    "gssl": "Bai, Pascal, Calhoun and Wang (2020). Optimized combination of multiple graphs with "
    "application to the integration of brain imaging and (epi)genomics data. IEEE Transactions on "
    "Medical Imaging 39, 1801.",
    "snf": "Wang et al. (2014). Similarity network fusion for aggregating data types on a genomic "
    "scale. Nature Methods 11, 333.",
    "nemo": "Rappoport and Shamir (2019). NEMO: cancer subtyping by integration of partial "
    "multi-omic data. Bioinformatics 35, 3348.",
    "benchmark": "Rappoport and Shamir (2018). Multi-omic and multi-view clustering algorithms: "
    "review and cancer benchmark. Nucleic Acids Research 46, 10546.",
    "stability": "Hennig (2007). Cluster-wise assessment of cluster stability. Computational "
    "Statistics and Data Analysis 52, 258.",
    "permutation": "Besag and Clifford (1991). Sequential Monte Carlo p-values. "
    "Biometrika 78, 301.",
    "lifelines": "Davidson-Pilon (2019). lifelines: survival analysis in Python. Journal of Open "
    "Source Software 4, 1317.",
    "snakemake": "Mölder et al. (2021). Sustainable data analysis with Snakemake. F1000Research "
    "10, 33.",
}


@dataclass(frozen=True)
class Description:
    """`origin` and `how` are phrases; `reference` is a key of REFERENCES."""

    origin: str
    how: str
    reference: str | None = None


_RIVAL = Description("a standard method", "as in a published benchmark", "benchmark")
_COMPARISON = Description("a comparison from the GSSL paper", "as in the GSSL paper", "gssl")
_BASELINE = Description("a standard classifier", "class-balanced, on the concatenated views")
_DESCRIPTIONS = {
    "fhclust": Description(
        "omigraph's extension of the published method",
        "omigraph's extension of the published method: fuzzy memberships and a Lukasiewicz "
        "similarity per view, a consensus of the views' neighbourhoods, and a dendrogram",
        "fhclust",
    ),
    "fhclust_paper": Description(
        "the published method",
        "Lukasiewicz similarity, min-transitive closure and consensus",
        "fhclust",
    ),
    "fhclust_authors": Description("the authors' variant", "a variant of the method", "fhclust"),
    "snf": Description("a standard method", "similarity network fusion", "snf"),
    "nemo": Description("a standard method", "neighbourhood-based multi-omics clustering", "nemo"),
    **dict.fromkeys(("kmeans", "spectral", "lracluster", "pins", "mcca"), _RIVAL),
    "gssl": Description(
        "omigraph's extension of the published one",
        "omigraph's extension of graph-based semi-supervised learning, which weighs each view's "
        "graph by the training labels and uses unlabelled samples too",
        "gssl",
    ),
    "gssl_paper": Description(
        "the published one",
        "an optimised combination of Gaussian graphs, after t-tests within each training fold",
        "gssl",
    ),
    **dict.fromkeys(("gssl_fixed", "gssl_vote", "harmonic", "mmn", "snf_svm"), _COMPARISON),
    **dict.fromkeys(("ridge", "svm", "random_forest"), _BASELINE),
}


def describe(method: str) -> Description:
    """A method without an entry is described by its title alone."""
    return _DESCRIPTIONS.get(method, Description("a further method", "see omigraph's manual"))
