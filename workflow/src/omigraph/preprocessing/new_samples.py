"""New samples, prepared by what was learned from the training samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.data.view import View
from omigraph.preprocessing.adjustment import adjusted_for, remove_effects
from omigraph.preprocessing.covariates import typed_like
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.prepare import by_name, standardised
from omigraph.preprocessing.prepared import Prepared, Recipe
from omigraph.preprocessing.scaling import Source, z_scores
from omigraph.preprocessing.transforms import check_transform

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
    rows = by_name(view.samples, np.ones(len(view.samples), bool))
    if recipe.loadings is None:
        source = _matched(view, rows, trained.features, recipe, min_overlap)
        samples = view.samples[source.rows].astype(str)
    else:
        rows, coordinates = _embedded(view, rows, trained.samples, recipe.loadings)
        source, samples = Source.whole(coordinates), view.samples[rows].astype(str)
    if rescale and recipe.loadings is None:
        scores = _by_own_statistics(view, source, trained, covariates)
    else:
        source = replace(source, reference=recipe.reference)
        scores = z_scores(source, (recipe.centre, recipe.scale))[0]
        remove_effects(scores, recipe, covariates, samples)
    if np.isnan(scores.sum()):
        from omigraph.preprocessing.imputation import impute  # numba is slow to import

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


def _matched(
    view: View, rows: np.ndarray, features: np.ndarray, recipe: Recipe, min_overlap: float
) -> Source:
    """The model's features, transformed, for the samples that have enough of them."""
    own = pd.Index(view.features.astype(str))
    columns = own.get_indexer(features)
    present = columns >= 0
    if not present.any() or present.mean() < min_overlap:
        raise InputError(
            f"{view.place} has {present.sum():,} of the model's {len(features):,} features, and "
            f"{min_overlap:.0%} are needed. It lacks {listing(features[~present], 3)}; its own are "
            f"named {listing(view.features, 3)}. If those are samples, set `samples_in`. "
            "Otherwise name them as in training, or leave the view out."
        )
    check_transform(view, recipe.transform)
    filled = Source(view.values, rows, columns).observed() / len(features)
    rows = rows[(filled >= min_overlap) & (filled > 0)]
    basis = columns if recipe.basis is None else own.get_indexer(recipe.basis)
    source = Source(view.values, rows, basis).logged(recipe.transform, recipe.offset)
    return replace(source, columns=columns)


def _embedded(
    view: View, rows: np.ndarray, known: np.ndarray, loadings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    from omigraph.preprocessing.embedding import embed  # slow to import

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
    view: View, source: Source, trained: Prepared, covariates: pd.DataFrame | None
) -> np.ndarray:
    """The cohort prepared as the training cohort was. A constant measurement counts as missing."""
    assert trained.recipe is not None
    if len(source.rows) < MIN_RESCALED:
        raise InputError(
            f"{view.place}: `rescale` needs a cohort's own statistics, and {len(source.rows)} "
            f"samples are too few. Give at least {MIN_RESCALED}, or turn it off."
        )
    table, present = None, source.columns >= 0
    if names := adjusted_for(trained):
        table = pd.DataFrame(covariates).reindex(index=view.samples[source.rows], columns=names)
        table = typed_like(table, trained.recipe.covariates)
    own = standardised(view, replace(source, columns=source.columns[present]), table)
    scores = np.full((len(source.rows), len(present)), np.nan, np.float32)
    if trained.kind != "continuous":
        scores[:, present] = 0
    scores[:, trained.features.searchsorted(own.features)] = own.values
    return scores
