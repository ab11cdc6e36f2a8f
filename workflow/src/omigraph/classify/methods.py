"""The table of classifiers. The Snakefile reads it, so it imports no numerical library."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """A method: `module` defines the `classify.base.Classifier` called `name`.

    `settings` names the keys of the config's `classify` section that it reads. `features` is the
    preparation that it takes: the `top` features by variance, or `all`. A `partial` method uses
    samples that lack some views. A `dense` one holds n x n matrices. One with `graphs` accepts the
    stored neighbour graphs.
    """

    module: str
    name: str
    title: str
    settings: tuple[str, ...] = ()
    features: str = "top"
    partial: bool = True
    dense: bool = False
    graphs: bool = False


def _published(module: str, name: str, title: str, *settings: str) -> Entry:
    return Entry(
        f"omigraph.classify.published.{module}",
        name,
        title,
        ("selection", *settings),
        features="all",
        partial=False,
        dense=True,
    )


METHODS = {
    "gssl": Entry("omigraph.classify.gssl.classifier", "DefaultGSSL", "GSSL", graphs=True),
    "gssl_paper": _published("gssl", "OptimisedWeights", "GSSL as published", "graph"),
    "gssl_fixed": _published("gssl", "FixedWeights", "GSSL, fixed weights", "graph"),
    "gssl_vote": _published("gssl", "Vote", "GSSL, majority vote", "graph"),
    "harmonic": _published("harmonic", "Harmonic", "Harmonic function", "graph"),
    "mmn": _published("mmn", "MeanFusion", "Mean fusion, neighbours' majority"),
    "snf_svm": _published("snf_svm", "FusedSVM", "SVM on the SNF network"),
    "ridge": Entry("omigraph.classify.baselines.ridge", "Ridge", "Ridge"),
    "svm": Entry("omigraph.classify.baselines.svm", "SVM", "SVM", dense=True),
    "random_forest": Entry("omigraph.classify.baselines.forest", "Forest", "Random forest"),
}
