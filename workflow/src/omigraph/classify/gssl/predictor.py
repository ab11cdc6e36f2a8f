"""What a fit leaves: the log odds of each class as a function of any sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from omigraph.classify.gssl.kernels import Cohort, fused_kernel, gains, view_kernel
from omigraph.classify.gssl.markers import Markers, marker_kernel
from omigraph.classify.gssl.parameters import FORMAT_1, GSSLParameters
from omigraph.classify.settings import Priors
from omigraph.core.settings import from_config

# What is left of the scores of a sample that no label reaches: just enough to break a tie.
UNREACHED_SCALE = 1e-4


@dataclass(frozen=True)
class Predictor:
    """Saved models store it, so its fields are a file format.

    `weights` are the kernels' weights by view and kind. `dual` holds the coefficients of the basis
    samples under the label-free kernel, and `marker_dual` those of the first few under the kernel
    on `markers`. `shares` are the classes' shares of the labels. `parameters` repeat the fit.
    """

    weights: np.ndarray
    dual: np.ndarray
    markers: Markers
    marker_dual: np.ndarray
    offset: np.ndarray
    shares: np.ndarray
    priors: Priors
    parameters: GSSLParameters

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Predictor":
        """Format 1 has neither priors nor parameters."""
        given = stored.get("parameters")
        parameters = from_config(GSSLParameters, given) if given else FORMAT_1
        typed = {"markers": Markers(**stored["markers"]), "parameters": parameters}
        return cls(**{"priors": "balanced", **stored, **typed})

    def scores(self, cohort: Cohort, basis: Cohort) -> np.ndarray:
        """Log odds, were all classes equally common."""
        anchors = self.markers.coordinates(basis)[: len(self.marker_dual)]
        marked = marker_kernel(self.markers.coordinates(cohort), anchors) @ self.marker_dual
        return fused_kernel(cohort, basis, self.weights) @ self.dual + marked + self.offset

    def probabilities(self, scores: np.ndarray, unreached: np.ndarray) -> np.ndarray:
        """Under the priors. The most probable class is the call."""
        prior = self.shares if self.priors == "observed" else np.sign(self.shares)
        trusted = scores * np.where(unreached, UNREACHED_SCALE, 1)[:, None]
        with np.errstate(divide="ignore"):
            return np.asarray(softmax(trusted + np.log(prior), axis=1))

    def view_shares(self, probes: Cohort, basis: Cohort, own: np.ndarray) -> np.ndarray:
        """Each view's share of the variance of the probes' scores.

        `own` marks where a probe is itself a basis sample. Those terms are dropped, or a view of
        noise would get credit for remembering labels.
        """
        left, right = self.markers.by_view(probes), self.markers.by_view(basis)
        a, b = np.hstack(left), np.hstack(right)
        products = a @ b.T
        whole = marker_kernel(a, b, products)
        factors = np.outer(gains(probes, self.weights), gains(basis, self.weights))
        variances = np.empty(len(basis))
        for view, weights in enumerate(self.weights):
            smooth = view_kernel(probes[view], basis[view], weights) * factors
            marked = whole - marker_kernel(a, b, products - left[view] @ right[view].T)
            part = _without(smooth, own) @ self.dual + _without(marked, own) @ self.marker_dual
            variances[view] = (part - part.mean(axis=1, keepdims=True)).var(axis=0).sum()
        return (variances + 1e-300) / np.sum(variances + 1e-300)


def _without(kernel: np.ndarray, own: np.ndarray) -> np.ndarray:
    return np.where(own, kernel.mean(axis=1, keepdims=True), kernel)
