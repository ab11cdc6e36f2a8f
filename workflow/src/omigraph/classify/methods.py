"""The table of classifiers. The Snakefile reads it, so it imports no numerical library."""

from dataclasses import dataclass, field
from functools import partial


@dataclass(frozen=True)
class Entry:
    """A method: `module` defines the `classify.estimator.Classifier` called `estimator`.

    The report gives its `title`, its `description` in brackets, and its `reference`. `cost` holds
    one fit's microseconds per cell, sample or pair of samples. `settings` names the keys of the
    config's `classify` section that are parameters of the estimator. A `dense` method holds n x n
    matrices. One with `graphs` accepts the stored neighbour graphs, and one with `bandwidths` has
    a choice of them.
    """

    module: str
    estimator: str
    title: str
    description: str
    reference: str = ""
    cost: dict[str, float] = field(default_factory=dict)
    settings: tuple[str, ...] = ()
    dense: bool = False
    graphs: bool = False
    bandwidths: bool = False


@dataclass(frozen=True)
class Analysis:
    """`module` has a function of the analysis's name, which reads `settings`."""

    module: str
    settings: tuple[str, ...] = ()


_BASELINES = "omigraph.classify.baselines"
_PUBLISHED = "omigraph.classify.published"
_ANALYSES = "omigraph.classify.validation.analyses"
_PAPER = (
    "Bai, Pascal, Calhoun and Wang (2020). Optimized combination of multiple graphs with "
    "application to the integration of brain imaging and (epi)genomics data. IEEE Transactions on "
    "Medical Imaging 39, 1801."
)
_published = partial(
    Entry, reference=_PAPER, cost={"cells": 0.01, "pairs": 5}, settings=("selection",), dense=True
)
_gaussian = partial(_published, settings=("selection", "graph"), bandwidths=True)
_baseline = partial(Entry, settings=("priors",))

METHODS = {
    "gssl": Entry(
        "omigraph.classify.gssl.estimator", "GSSL", "GSSL",
        "omigraph's extension of graph-based semi-supervised learning, not the published method: "
        "kernel ridge regression on each view's linear, radial and neighbour-graph kernels, "
        "weighted by marginal likelihood, and combined with self-training on the unlabelled "
        "samples and with a kernel on features selected within the training labels",
        _PAPER, {"cells": 0.1}, ("priors",), graphs=True,
    ),
    "gssl_paper": _gaussian(
        f"{_PUBLISHED}.gssl", "GSSLPaper", "GSSL as published",
        "label propagation on an optimised combination of the views' Gaussian graphs, after "
        "t-tests within the training labels",
    ),
    "gssl_fixed": _gaussian(
        f"{_PUBLISHED}.gssl", "GSSLFixed", "GSSL, fixed weights",
        "the published GSSL with the same weight for every view's graph",
    ),
    "gssl_vote": _gaussian(
        f"{_PUBLISHED}.gssl", "GSSLVote", "GSSL, majority vote",
        "the mean score of the published GSSL on single views, reconstructed from the paper's text",
        bandwidths=False,
    ),
    "harmonic": _gaussian(
        f"{_PUBLISHED}.harmonic", "Harmonic", "Harmonic function",
        "label propagation on the sum of the views' Gaussian graphs, as in the GSSL paper",
    ),
    "mmn": _published(
        f"{_PUBLISHED}.mmn", "MMN", "Mean fusion, neighbours' majority",
        "a vote of the nearest labelled samples under the views' mean similarity, reconstructed "
        "from the GSSL paper's text",
    ),
    "snf_svm": _published(
        f"{_PUBLISHED}.snf_svm", "SNFSVM", "SVM on the SNF network",
        "a support vector machine with the fused similarity network as its kernel, reconstructed "
        "from the GSSL paper's text",
    ),
    "ridge": _baseline(
        f"{_BASELINES}.ridge", "RidgeClassifier", "Ridge",
        "ridge regression on the concatenated views, with the penalty chosen by leave-one-out",
        cost={"cells": 0.05},
    ),
    "logistic": _baseline(
        f"{_BASELINES}.logistic", "Logistic", "Logistic regression",
        "multinomial, on the concatenated views, with an elastic net penalty chosen on inner folds",
        cost={"cells": 1},
    ),
    "plsda": Entry(
        f"{_BASELINES}.plsda", "PLSDA", "Block PLS-DA",
        "omigraph's implementation of multi-block partial least squares discriminant analysis, "
        "with a weighted vote of the views and the number of components chosen on inner folds",
        "Singh et al. (2019). DIABLO: an integrative approach for identifying key molecular "
        "drivers from multi-omics assays. Bioinformatics 35, 3055.",
        {"cells": 0.5},
    ),
    "svm": _baseline(
        f"{_BASELINES}.svm", "SVM", "SVM",
        "a support vector machine with a radial kernel on the concatenated views, tuned on inner "
        "folds",
        cost={"pairs": 2}, dense=True,
    ),
    "random_forest": _baseline(
        f"{_BASELINES}.forest", "RandomForest", "Random forest",
        "a random forest on the concatenated views, tuned out of bag", cost={"samples": 10_000},
    ),
}  # fmt: skip

ANALYSES = {
    "view_ablation": Analysis(f"{_ANALYSES}.views"),
    "view_subsets": Analysis(f"{_ANALYSES}.views"),
    "graph_types": Analysis(f"{_ANALYSES}.views"),
    "learning_curve": Analysis(f"{_ANALYSES}.labels", ("label_shares",)),
    "permutation": Analysis(f"{_ANALYSES}.labels", ("permutations",)),
    "regions": Analysis(f"{_ANALYSES}.regions", ("best_regions",)),
}

# Folds are fitted in batches of this size whatever the chunks, so that rounding cannot differ.
BATCH = 10
