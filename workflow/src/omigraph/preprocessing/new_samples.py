"""New samples, prepared by what was learned from the training samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.data.dataset import Dataset
from omigraph.data.view import View
from omigraph.preprocessing.adjustment import adjusted_for, remove_effects
from omigraph.preprocessing.covariates import typed_like
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.matching import candidates
from omigraph.preprocessing.prepare import by_name, standardised
from omigraph.preprocessing.prepared import Prepared, Recipe
from omigraph.preprocessing.scaling import Source, z_scores
from omigraph.preprocessing.transforms import check_inherited, check_transform
from omigraph.preprocessing.units import in_other_units

MIN_RESCALED = 10


@dataclass(frozen=True, kw_only=True)
class NewSamples(Prepared):
    """For each sample, the share of features `imputed`, and whether it seems in `other_units`."""

    imputed: np.ndarray
    other_units: np.ndarray
    rescaled: bool


def prepare_like(
    data: Dataset,
    trained: Sequence[Prepared],
    covariates: pd.DataFrame | None = None,
    rescale: bool = False,
    min_overlap: float = MIN_OVERLAP,
) -> list[NewSamples]:
    """`prepare_new` for each view of the dataset, with its own transform.

    Unset, `covariates` come from its sample table.
    """
    known = {view.name: view for view in trained}
    for view in data.matrices:
        if view.name not in known:
            raise InputError(
                f"{view.place}: the model has no such view. {suggestion(view.name, known)}"
            )
    covariates = data.sheet if covariates is None else covariates.rename(index=str)
    own = {name: options.get("transform") for name, options in data.options.items()}
    return [
        prepare_new(view, known[view.name], covariates, rescale, min_overlap, own[view.name])
        for view in data.matrices
        if len(view.samples)
    ]


def prepare_new(
    view: View,
    trained: Prepared,
    covariates: pd.DataFrame | None = None,
    rescale: bool = False,
    min_overlap: float = MIN_OVERLAP,
    transform: str | None = None,
) -> NewSamples:
    """Bring `view` to the features and scale of `trained`, each sample by itself.

    `transform` replaces the training one. Absent features are imputed from the training samples. A
    sample with under `min_overlap` of the features counts as lacking the view. With `rescale`, the
    new cohort's own ranks, covariate effects, means and spreads are used, which suits another
    platform with a like mix of samples.
    """
    recipe = trained.recipe
    assert recipe is not None
    if (view.kind == "similarity") != (trained.kind == "similarity"):
        raise InputError(f"{view.place} is {view.kind}, but was {trained.kind} in training.")
    rows = by_name(view.samples, np.ones(len(view.samples), bool))
    if recipe.loadings is not None:
        rows, coordinates = _embedded(view, rows, trained.samples, recipe.loadings)
        scores = _by_recipe(Source.whole(coordinates), recipe, view.samples[rows], covariates)
    else:
        view, pairs = matched(view, trained.features, recipe.annotation, trained.kind)
        _require_overlap(view, trained.features, pairs, min_overlap)
        source = _transformed(view, rows, pairs, recipe, transform, min_overlap)
        rows, wanted = source.rows, pairs["feature"].to_numpy()
        if rescale:
            scores = _by_own_statistics(view, source, trained, covariates)
        else:
            scores = _by_recipe(source, recipe.of(wanted), view.samples[rows], covariates)
        scores = _arranged(scores, pairs, trained)
    imputed, other_units = np.isnan(scores).mean(axis=1), np.zeros(len(rows), bool)
    if not rescale and recipe.loadings is None:
        other_units = in_other_units(scores, trained.values, trained.kind == "continuous")
    _impute(scores, trained)
    known = replace(trained, samples=view.samples[rows].astype(str), values=scores, affinity=None)
    return NewSamples(**vars(known), imputed=imputed, other_units=other_units, rescaled=rescale)


def matched(
    view: View, features: np.ndarray, annotation: Mapping[str, np.ndarray], kind: str
) -> tuple[View, pd.DataFrame]:
    """The view, counting the model's alleles and with all of its levels, and the `candidates`."""
    if view.kind == "binary":
        view = _with_absent_levels(view, features)
    view = replace(view, kind="genotype") if kind == "genotype" else view
    pairs = candidates(features, annotation, view)
    if len(flipped := pairs.loc[pairs["flipped"], "column"]):
        values, counts = view.values.copy(), view.values[:, flipped]
        values[:, flipped] = np.where(counts >= 0, 2 - counts, counts)
        view = replace(view, values=values)
    return view, pairs


def _with_absent_levels(view: View, features: np.ndarray) -> View:
    """A category's indicators are named `feature=level`. One that no new sample has is 0."""
    own = {name.partition("=")[0]: at for at, name in enumerate(view.features) if "=" in name}
    absent = [
        name for name in np.setdiff1d(features, view.features) if name.partition("=")[0] in own
    ]
    if not absent:
        return view
    siblings = view.values[:, [own[name.partition("=")[0]] for name in absent]]
    values = np.hstack([view.values, 0 * siblings])
    return replace(view, features=np.array([*view.features, *absent]), values=values, annotation={})


def _require_overlap(
    view: View, features: np.ndarray, pairs: pd.DataFrame, min_overlap: float
) -> None:
    absent = np.delete(features, pairs["feature"])
    present = len(features) - len(absent)
    if not present or present < min_overlap * len(features):
        raise InputError(
            f"{view.place} has {present:,} of the model's {len(features):,} features, and "
            f"{min_overlap:.0%} are needed. It lacks {listing(absent, 3)}; its own are named "
            f"{listing(view.features, 3)}. If those are samples, set `samples_in`. Otherwise name "
            "them as in training, leave the view out, or train on the features that both have "
            "(`new_samples`, or omigraph.shared_features)."
        )


def _transformed(
    view: View,
    rows: np.ndarray,
    pairs: pd.DataFrame,
    recipe: Recipe,
    transform: str | None,
    min_overlap: float,
) -> Source:
    """The pairs' columns, for the samples that have enough of the model's features."""
    if transform is None:
        check_inherited(view, transform := recipe.transform)
    check_transform(view, transform)
    first = Source(view.values, rows, pairs.drop_duplicates("feature")["column"].to_numpy())
    filled = first.observed() / len(recipe.centre)
    rows = rows[(filled >= min_overlap) & (filled > 0)]
    same, basis = transform == recipe.transform, np.arange(len(view.features))
    if same and recipe.basis is not None:
        found = pd.Index(view.features.astype(str)).get_indexer(recipe.basis)
        basis = found[found >= 0] if np.mean(found >= 0) >= min_overlap > 0 else basis
    source = Source(view.values, rows, basis).logged(transform, recipe.offset if same else None)
    return replace(source, columns=pairs["column"].to_numpy())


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


def _by_recipe(
    source: Source, recipe: Recipe, samples: np.ndarray, covariates: pd.DataFrame | None
) -> np.ndarray:
    if source.transform == "rank_normal":
        own = recipe.reference is None
        source = source.ranked() if own else replace(source, reference=recipe.reference)
    scores = z_scores(source, (recipe.centre, recipe.scale))[0]
    remove_effects(scores, recipe, covariates, samples.astype(str))
    return scores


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
    table = None
    if names := adjusted_for(trained):
        table = pd.DataFrame(covariates).reindex(index=view.samples[source.rows], columns=names)
        table = typed_like(table, trained.recipe.covariates)
    distinct = replace(source, columns=pd.unique(source.columns))
    own = standardised(view, distinct, table, ancestry=len(trained.recipe.covariates) - len(names))
    if not len(own.features):
        raise InputError(f"{view.place}: no feature varies between samples. Check the file.")
    at = pd.Index(own.features).get_indexer(view.features[source.columns].astype(str))
    scores = own.values.take(at, axis=1)
    scores[:, at < 0] = np.nan if trained.kind == "continuous" else 0
    scores[np.hstack(list(source.map(np.isnan)))] = np.nan
    return scores


def _arranged(scores: np.ndarray, pairs: pd.DataFrame, trained: Prepared) -> np.ndarray:
    """A column for each of the model's features, from a column for each pair.

    Where a name repeats, the order of the files says nothing. Each feature takes the copy that is
    nearest to what the other features predict for it.
    """
    features = pairs["feature"].to_numpy()
    if np.array_equal(features, np.arange(len(trained.features))):
        return scores
    arranged = np.full((len(scores), len(trained.features)), np.nan, np.float32)
    several = pairs["feature"].duplicated(keep=False).to_numpy()
    arranged[:, features[~several]] = scores[:, ~several]
    if several.any():
        from scipy.optimize import linear_sum_assignment  # slow to import

        _impute(expected := arranged.copy(), trained)
        errors = np.nan_to_num((scores[:, several] - expected[:, features[several]]) ** 2, nan=2)
        choices = pairs[several].assign(error=errors.sum(axis=0), pair=np.flatnonzero(several))
        for _, group in choices.groupby(choices.groupby("feature")["column"].transform("min")):
            shape = group["feature"].nunique(), -1
            error, pair = (group[name].to_numpy().reshape(shape) for name in ("error", "pair"))
            enough = error.shape[1] >= len(error)
            best = linear_sum_assignment(error)[1] if enough else error.argmin(axis=1)
            chosen = pair[np.arange(len(pair)), best]
            arranged[:, features[chosen]] = scores[:, chosen]
    return arranged


def _impute(scores: np.ndarray, trained: Prepared) -> None:
    if np.isnan(scores.sum()):
        from omigraph.preprocessing.imputation import impute  # numba is slow to import

        impute(scores, trained.values)
