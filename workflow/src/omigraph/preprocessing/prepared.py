"""A view that is ready for analysis, and what it takes to prepare new samples in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from omigraph.core.storage import load_arrays
from omigraph.data.view import Kind


@dataclass(frozen=True)
class Recipe:
    """What preparation learned. Saved models store it, so its fields are a file format.

    `basis` names the features over which `log_cpm` and `clr` take a sample's total, and `offset`
    is the transform's pseudocount. `reference` holds each feature's sorted values for
    `rank_normal`. `covariates` describes the design of `regress_out`; `effects` and `log_spreads`
    hold its coefficients for the mean and the log spread. `loadings` embeds a new sample of a
    similarity view. `annotation` identifies the features in a cohort that names them otherwise.
    """

    centre: np.ndarray
    scale: np.ndarray
    transform: str = "none"
    offset: float = 0.0
    basis: np.ndarray | None = None
    reference: np.ndarray | None = None
    covariates: list[dict[str, Any]] = field(default_factory=list)
    effects: np.ndarray | None = None
    loadings: np.ndarray | None = None
    log_spreads: np.ndarray | None = None
    annotation: dict[str, np.ndarray] = field(default_factory=dict)

    def of(self, features: np.ndarray) -> "Recipe":
        """The recipe for some of the features, by position or mask."""
        names = ("centre", "scale", "reference", "effects", "log_spreads")
        known = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        cut = {name: value[..., features] for name, value in known.items()}
        annotation = {key: value[features] for key, value in self.annotation.items()}
        return replace(self, **cut, annotation=annotation)


@dataclass(frozen=True)
class Prepared:
    """Complete float32 z-scores, with samples in rows. Samples and features are sorted by name.

    A view given as a similarity keeps it in `affinity`; its `values` are a spectral embedding
    (centred, of mean variance 1), so that every method can use it. `groups` maps a region or
    pathway to column numbers. `weight` is the view's say in subtyping; None leaves it to the data.
    """

    name: str
    kind: Kind
    samples: np.ndarray
    features: np.ndarray
    values: np.ndarray
    recipe: Recipe | None = None
    affinity: sparse.csr_array | None = None
    groups: dict[str, np.ndarray] = field(default_factory=dict)
    weight: float | None = None

    def only(self, samples: np.ndarray) -> "Prepared":
        """This view for those of `samples` that it has."""
        rows = np.flatnonzero(np.isin(self.samples, samples))
        if len(rows) == len(self.samples):
            return self
        affinity = None if self.affinity is None else self.affinity[rows][:, rows]
        return replace(
            self, samples=self.samples[rows], values=self.values[rows], affinity=affinity
        )

    def columns(self, columns: np.ndarray, name: str | None = None) -> "Prepared":
        """A view of some features, for analysis only: it cannot prepare new samples."""
        values = np.ascontiguousarray(self.values[:, columns])
        return Prepared(name or self.name, self.kind, self.samples, self.features[columns], values)

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Prepared":
        """Rebuild from what `load_arrays` returns for a stored Prepared."""
        return cls(**{**stored, "recipe": stored["recipe"] and Recipe(**stored["recipe"])})


def load_views(paths: Sequence[str | Path]) -> list[Prepared]:
    """Stored views, sorted by name so that their order in the config changes nothing."""
    views = [Prepared.from_stored(load_arrays(path)) for path in paths]
    return sorted(views, key=lambda view: view.name)


def all_samples(views: Sequence[Prepared]) -> np.ndarray:
    """The sorted samples that have at least one view. `np.searchsorted` finds a view's rows."""
    return np.unique(np.concatenate([view.samples for view in views]))


def complete_views(views: Sequence[Prepared]) -> list[Prepared]:
    """The views cut to the samples that have all of them."""
    samples, counts = np.unique(np.concatenate([v.samples for v in views]), return_counts=True)
    return [view.only(samples[counts == len(views)]) for view in views]
