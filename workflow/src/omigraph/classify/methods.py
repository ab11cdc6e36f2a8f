"""The table of classifiers. The Snakefile reads it, so it imports no numerical library."""

from dataclasses import dataclass, field
from functools import partial


@dataclass(frozen=True)
class Entry:
    """A method: `module` defines the `classify.base.Classifier` called `name`.

    `cost` holds one fit's microseconds per cell, sample or pair of samples. `settings` names the
    keys of the config's `classify` section that it reads. `features` is the preparation that it
    takes: the `top` features by variance, or `all`. A `partial` method uses samples that lack some
    views. A `dense` one holds n x n matrices. One with `graphs` accepts the stored neighbour
    graphs, and one with `bandwidths` has a choice of them.
    """

    module: str
    name: str
    title: str
    cost: dict[str, float] = field(default_factory=dict)
    settings: tuple[str, ...] = ()
    features: str = "top"
    partial: bool = True
    dense: bool = False
    graphs: bool = False
    bandwidths: bool = False


@dataclass(frozen=True)
class Analysis:
    """`module` has a function of the analysis's name, which reads `settings` and gives `tables`."""

    module: str
    tables: tuple[str, ...]
    settings: tuple[str, ...] = ()


_BASELINES = "omigraph.classify.baselines"
_PUBLISHED = "omigraph.classify.published"
_ANALYSES = "omigraph.classify.validation.analyses"
_published = partial(
    Entry, cost={"raw": 0.01, "pairs": 5}, settings=("selection",), features="all", dense=True
)
_gaussian = partial(_published, settings=("selection", "graph"), bandwidths=True)

METHODS = {
    "gssl": Entry(
        "omigraph.classify.gssl.classifier", "DefaultGSSL", "GSSL", {"cells": 0.1}, graphs=True
    ),
    "gssl_paper": _gaussian(f"{_PUBLISHED}.gssl", "OptimisedWeights", "GSSL as published"),
    "gssl_fixed": _gaussian(f"{_PUBLISHED}.gssl", "FixedWeights", "GSSL, fixed weights"),
    "gssl_vote": _gaussian(f"{_PUBLISHED}.gssl", "Vote", "GSSL, majority vote", bandwidths=False),
    "harmonic": _gaussian(f"{_PUBLISHED}.harmonic", "Harmonic", "Harmonic function"),
    "mmn": _published(f"{_PUBLISHED}.mmn", "MeanFusion", "Mean fusion, neighbours' majority"),
    "snf_svm": _published(
        f"{_PUBLISHED}.snf_svm", "FusedSVM", "SVM on the SNF network", partial=False
    ),
    "ridge": Entry(f"{_BASELINES}.ridge", "Ridge", "Ridge", {"cells": 0.05}),
    "svm": Entry(f"{_BASELINES}.svm", "SVM", "SVM", {"pairs": 2}, dense=True),
    "random_forest": Entry(f"{_BASELINES}.forest", "Forest", "Random forest", {"samples": 10_000}),
}

ANALYSES = {
    "view_ablation": Analysis(f"{_ANALYSES}.views", ("view_ablation",)),
    "view_subsets": Analysis(f"{_ANALYSES}.views", ("view_subsets",)),
    "graph_types": Analysis(f"{_ANALYSES}.views", ("graph_types",)),
    "learning_curve": Analysis(f"{_ANALYSES}.labels", ("learning_curve",), ("label_shares",)),
    "permutation": Analysis(f"{_ANALYSES}.labels", ("permutation",), ("permutations",)),
    "regions": Analysis(f"{_ANALYSES}.regions", ("regions", "region_models"), ("best_regions",)),
}

# What every method writes.
TABLES = (
    "cv_predictions", "predictions", "view_weights", "scores", "class_scores", "confusion", "roc",
    "calibration", "doubts", "left_out",
)  # fmt: skip

# Folds are fitted in batches of this size whatever the chunks, so that rounding cannot differ.
BATCH = 10
