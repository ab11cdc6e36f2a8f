"""The constants of the default GSSL, in the order in which a fit meets them."""

from dataclasses import dataclass
from functools import partial

from omigraph.core.settings import setting
from omigraph.graphs.neighbours import GraphParameters

_count = partial(setting, minimum=1)
_positive = partial(setting, exclusiveMinimum=0)
_share = partial(setting, minimum=0, maximum=1)


@dataclass(frozen=True)
class GSSLParameters:
    """None needs tuning. Saved models store them, so the fields are a file format."""

    graphs: GraphParameters = setting(GraphParameters, "The neighbour graphs.")
    min_basis: int = _count(400, "Unlabelled samples fill the Nystrom basis up to this size.")
    max_basis: int = _count(1000, "The largest basis. Time and memory grow with it.")

    evidence_labels: int = _count(400, "The kernels are weighed on at most this many labels.")
    kernel_shares: tuple[float, ...] = setting(
        (3, 2, 1, 1), "Prior weights of the linear, radial, fine graph and broad graph kernels."
    )
    noise_share: float = _positive(0.2, "Prior share of noise in the labels.", exclusiveMaximum=1)
    diffuse_dimensions: float = _positive(
        500, "A view that spreads evenly over this many dimensions has half the prior weight."
    )
    view_sd: float = _positive(
        1.0, "Prior deviation of the log weight that a view's kernels share."
    )
    kind_sd: float = _positive(0.5, "The same for the kernels of one kind.")
    kernel_sd: float = _positive(0.7, "The same for a kernel's own log weight.")
    propagation_odds: float = setting(
        1.0,
        "Prior odds that the labels follow the fine graph alone, in a view of two dimensions.",
        minimum=0,
    )
    propagation_noises: tuple[float, ...] = setting(
        (0.01, 0.1, 0.5), "The levels of noise if they do."
    )

    self_training_labels: int = setting(
        1000, "Self-training stops past this many labels.", minimum=0
    )
    self_training_rounds: int = _count(3, "Rounds of self-training.")
    sharpness: float = _positive(2.0, "Soft classes are the softmax of this times the z-scores.")
    soft_noise: float = _positive(0.6, "Soft classes have twice the labels' noise, and this much.")

    markers: int = _count(400, "Features in the marker kernel.")
    marker_power: float = _positive(
        3, "A marker weighs as its R^2 with the classes, to this power."
    )
    marker_noise: float = _positive(0.5, "The labels' noise under the marker kernel.")

    inner_folds: int = setting(5, "Folds of the labels that weigh the fields.", minimum=2)
    held_out: int = _count(400, "Inner folds stop when they have held out this many labels.")
    label_weight: float = _share(0.5, "How far a label outweighs a soft class in a class's mean.")
    shared_sd: float = _positive(1.5, "Prior deviation of the log weight that all fields share.")
    field_sd: float = _positive(0.8, "The same for a field's own log weight.")

    own_fit_weight: float = _share(0.8, "Samples whose views weigh less get a fit to just those.")
    own_fit_labels: float = _share(0.25, "The share of the labels that such a fit needs.")
    own_fits: int = setting(8, "The most such fits, for the commonest sets of views.", minimum=0)


# Those of the release that wrote models in format 1, which did not store them.
FORMAT_1 = GSSLParameters(
    GraphParameters(fine_smoothing=200.0, narrow=1, refinements=0),
    propagation_odds=0,
    self_training_labels=10**9,
)
