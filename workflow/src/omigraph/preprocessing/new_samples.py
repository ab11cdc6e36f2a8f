"""New samples, prepared by what was learned from the training samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.data.view import View
from omigraph.preprocessing import covariates as adjustment
from omigraph.preprocessing import transforms
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.embedding import embed
from omigraph.preprocessing.imputation import impute
from omigraph.preprocessing.prepared import Prepared, Recipe
from omigraph.preprocessing.scaling import gather, z_scores

MIN_RESCALED = 10


def prepare_new(
    view: View,
    trained: Prepared,
    covariates: pd.DataFrame | None = None,
    rescale: bool = False,
    min_overlap: float = MIN_OVERLAP,
) -> Prepared:
    """Bring `view` to the features and scale of `trained`, each sample by itself.

    Absent features are imputed from the training samples. A sample with under `min_overlap` of
    the features counts as lacking the view. With `rescale`, the new cohort's own ranks, covariate
    effects, means and spreads are used, which suits another platform with a like mix of samples.
    """
    recipe = trained.recipe
    assert recipe is not None
    if (view.kind == "similarity") != (trained.kind == "similarity"):
        raise InputError(f"{view.place} is {view.kind}, but was {trained.kind} in training.")
    if view.kind == "binary":
        view = _with_absent_levels(view, trained.features)
    order = np.argsort(view.samples.astype(str), kind="stable")
    if recipe.loadings is not None:
        rows, values = _embedded(view, order, trained.samples, recipe.loadings)
    else:
        rows, values = _transformed(view, order, trained.features, recipe, min_overlap)
    samples = view.samples[rows].astype(str)
    if rescale and len(samples) < MIN_RESCALED:
        raise InputError(
            f"{view.place}: `rescale` needs a cohort's own statistics, and {len(samples)} samples "
            f"are too few. Give at least {MIN_RESCALED}, or turn it off."
        )
    if recipe.reference is not None:
        reference = np.sort(values, axis=0) if rescale else recipe.reference
        values = transforms.rank_normal(values, reference)
    if rescale and recipe.loadings is None:
        scores = _by_own_statistics(values, samples, recipe, covariates)
    else:
        scores = ((values - recipe.centre) / recipe.scale).astype(np.float32, order="C")
        if recipe.effects is not None:
            scores -= adjustment.design(covariates, recipe.covariates, samples) @ recipe.effects
    impute(scores, trained.values)
    return replace(trained, samples=samples, values=scores, affinity=None)


def _with_absent_levels(view: View, features: np.ndarray) -> View:
    """A category's indicators are named `feature=level`. One that no new sample has is 0."""
    own = {name.partition("=")[0]: at for at, name in enumerate(view.features) if "=" in name}
    absent = [
        name for name in np.setdiff1d(features, view.features) if name.partition("=")[0] in own
    ]
    siblings = view.values[:, [own[name.partition("=")[0]] for name in absent]]
    values = np.hstack([view.values, 0 * siblings])
    return replace(view, features=np.array([*view.features, *absent]), values=values)


def _aligned(view: View, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
    at = pd.Index(view.features.astype(str)).get_indexer(features)
    values = np.full((len(rows), len(features)), np.nan)
    values[:, at >= 0] = gather(view.values, rows, at[at >= 0])
    return values


def _transformed(
    view: View, rows: np.ndarray, features: np.ndarray, recipe: Recipe, min_overlap: float
) -> tuple[np.ndarray, np.ndarray]:
    present = np.isin(features, view.features.astype(str))
    if not present.any() or present.mean() < min_overlap:
        raise InputError(
            f"{view.place} has {present.sum():,} of the model's {len(features):,} features, and "
            f"{min_overlap:.0%} are needed. It lacks {listing(features[~present], 3)}; its own are "
            f"named {listing(view.features, 3)}. If those are samples, set `samples_in`. "
            "Otherwise name them as in training, or leave the view out."
        )
    transforms.check_transform(view, recipe.transform)
    basis = features if recipe.basis is None else recipe.basis
    values, columns = _aligned(view, rows, basis), basis.searchsorted(features)
    filled = np.mean(~np.isnan(values[:, columns]), axis=1)
    enough = (filled >= min_overlap) & (filled > 0)
    values = values[enough]
    if recipe.transform in transforms.LOG_TRANSFORMS:
        values = transforms.log_transform(values, recipe.transform, recipe.offset)
    return rows[enough], values[:, columns]


def _embedded(
    view: View, rows: np.ndarray, known: np.ndarray, loadings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    at = pd.Index(view.features.astype(str)).get_indexer(known)
    links = view.values[rows][:, at[at >= 0]].tocoo()
    links.data = links.data * (view.samples[rows][links.row] != known[at >= 0][links.col])
    linked = np.flatnonzero(links.sum(axis=1) > 0)
    if not len(linked):
        raise InputError(
            f"{view.place} links no sample to the training samples ({listing(known, 3)}). Give "
            "the new samples' similarities to those, or leave the view out."
        )
    return rows[linked], embed(links.tocsr()[linked], loadings[at >= 0])


def _by_own_statistics(
    values: np.ndarray, samples: np.ndarray, recipe: Recipe, covariates: pd.DataFrame | None
) -> np.ndarray:
    if recipe.covariates:
        names = [term["name"] for term in recipe.covariates]
        table = pd.DataFrame() if covariates is None else covariates
        terms = adjustment.describe(
            adjustment.typed_like(table.reindex(index=samples, columns=names), recipe.covariates)
        )
        adjustment.regress_out(values, adjustment.design(covariates, terms, samples))
    return z_scores(values, np.arange(len(values)), np.arange(values.shape[1]))[0]
