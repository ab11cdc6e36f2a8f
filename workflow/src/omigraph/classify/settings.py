"""The config's `classify` section."""

from dataclasses import dataclass
from typing import Any, Literal

from omigraph.classify.methods import ANALYSES, METHODS
from omigraph.core.settings import setting

Priors = Literal["balanced", "observed"]


def priors_setting() -> Any:
    """The key `priors`, which the estimators share with the config."""
    return setting(
        "balanced",
        "How common each class is taken to be, in calls and probabilities alike: all equally "
        "(`balanced`), or as among the labels (`observed`). `plsda` and the published methods "
        "take none.",
    )


@dataclass(frozen=True)
class SelectionSettings:
    """The t-test (ANOVA for more classes) that the published methods run in each fold."""

    p_value: float = setting(
        0.05, "Keep the features with a smaller p. 1 keeps all.", exclusiveMinimum=0, maximum=1
    )
    top: int | None = setting(
        None, "Keep this many of each view's best features instead.", minimum=1
    )
    skip: tuple[str, ...] = setting((), "Views that keep all their features.")


@dataclass(frozen=True)
class GraphSettings:
    """The Gaussian graphs of `gssl_paper`, `gssl_fixed`, `gssl_vote` and `harmonic`."""

    bandwidth: Literal["disconnected", "connected"] = setting(
        "disconnected",
        "`disconnected` is the least bandwidth that links every sample to a labelled one (the "
        "paper's Algorithm 1). `connected` is its Eq. 13, which `gssl_vote` always uses.",
    )
    factor: float = setting(
        2, "K of Eq. 13, the multiple of the largest distance to a nearest neighbour.", minimum=1
    )
    neighbours: int | None = setting(
        None,
        "Join samples that are each among this many nearest of the other, in place of samples "
        "within the bandwidth.",
        minimum=1,
    )


@dataclass(frozen=True)
class ClassifySettings:
    """Classification of the datasets that have a `label`."""

    methods: tuple[str, ...] = setting(
        ("gssl", "ridge"),
        "The classifiers, all on the same folds. The others are tested against the first.",
        choices=METHODS,
        minItems=1,
    )
    priors: Priors = priors_setting()  # noqa: RUF009
    folds: int = setting(
        10, "Stratified folds of cross-validation. A dataset's `split` replaces them.", minimum=2
    )
    repeats: int = setting(3, "How many times the folds are drawn.", minimum=1)
    min_class_size: int = setting(
        2,
        "Smaller classes are left out of validation and named. The final fit keeps them.",
        minimum=2,
    )
    chunks: int = setting(
        1,
        "Jobs that share a method's folds, ten folds at a time. The results stay the same.",
        minimum=1,
    )
    top_features: int = setting(
        20,
        "A feature counts as selected in a fold if it is among this many best of its view.",
        minimum=1,
    )
    signature_size: int = setting(
        50,
        "The most features in the [signature](../docs/signature.md) of `gssl`'s classes, and in "
        "that of the subtypes. 0 makes none.",
        minimum=0,
        maximum=500,
    )
    selection: SelectionSettings = setting(SelectionSettings)
    graph: GraphSettings = setting(GraphSettings)
    analyses: tuple[str, ...] = setting(
        ("view_ablation",),
        "Further analyses, each of which repeats the validation several times. `view_ablation` "
        "leaves out each view; `view_subsets` scores single views and pairs; `graph_types` "
        "compares both bandwidths for each listed method that has the choice; `learning_curve` "
        "hides labels; `permutation` shuffles them; `regions` ranks the groups of features.",
        choices=ANALYSES,
    )
    analysed_methods: tuple[str, ...] = setting(
        (),
        "The methods that `analyses` run on. Empty means the first of `methods`.",
        choices=METHODS,
    )
    analysis_repeats: int = setting(
        1,
        "Repeats of the folds in `analyses`. They are the first repeats of the validation.",
        minimum=1,
    )
    label_shares: tuple[float, ...] = setting(
        (0.1, 0.2, 0.4, 0.7, 1),
        "The shares of the training labels that `learning_curve` keeps.",
        exclusiveMinimum=0,
        maximum=1,
        minItems=1,
    )
    permutations: int = setting(
        99, "Shuffles in the `permutation` test. Its least p is 1 / (this + 1).", minimum=1
    )
    best_regions: int = setting(5, "How many of the best regions `regions` combines.", minimum=1)
