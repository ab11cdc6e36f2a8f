"""The steps from a view to complete z-scores, none of which sees a label.

Drop what is too incomplete; take logs; keep the most variable features; rank-normalise; scale;
impute from the nearest samples; remove covariates. Besides the view and the result, memory holds
only blocks.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError
from omigraph.data.view import View
from omigraph.preprocessing import transforms
from omigraph.preprocessing.adjustment import adjusted
from omigraph.preprocessing.defaults import top_variance
from omigraph.preprocessing.filters import MAX_MISSING, usable
from omigraph.preprocessing.matching import IDENTITY
from omigraph.preprocessing.prepared import Prepared, Recipe
from omigraph.preprocessing.scaling import Source, centre_block, z_scores

MIN_SAMPLES = 3


def prepare(
    view: View,
    options: Mapping[str, Any] | None = None,
    covariates: pd.DataFrame | None = None,
    all_features: bool = False,
) -> Prepared:
    """Prepare a view by its `options` in the config, and remove `covariates` from it.

    With `all_features`, the variance filter is off unless the options set it.
    """
    options = options or {}
    if view.kind == "similarity" and not np.array_equal(view.samples, view.features):
        view = view.columns(pd.Index(view.features).get_indexer(view.samples))
    kept_samples, kept_features = screened(view, options)
    rows, columns = by_name(view.samples, kept_samples), by_name(view.features, kept_features)
    ancestry = options.get("ancestry") or 0
    if view.kind == "similarity":
        prepared = _adjusted(_embedded(view, rows), covariates, ancestry)
    else:
        source = Source(view.values, rows, columns).logged(options.get("transform") or "none")
        basis = None if source.totals is None else view.features[columns].astype(str)
        if "features" in options:
            allowed = pd.Index(view.features[columns]).isin(options["features"])
            source = replace(source, columns=columns[allowed])
        source = _informative(source, top_variance(options, view.kind, all_features))
        prepared = standardised(view, source, covariates, basis, ancestry)
    if not len(prepared.features):
        raise InputError(
            f"{view.place}: no feature is left that varies between samples. Check the file, its "
            "`transform` and `regress_out`, or remove the view."
        )
    groups, weight = _group_columns(view.groups, prepared.features), options.get("weight")
    return replace(prepared, groups=groups, weight=None if weight == "auto" else weight)


def screened(view: View, options: Mapping[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the usable samples and features. A view that cannot be prepared is refused."""
    transforms.check_transform(view, options.get("transform"))
    kept_samples, kept_features = usable(view, options)
    if kept_samples.sum() < MIN_SAMPLES or not kept_features.any():
        raise InputError(
            f"{view.place}: only {kept_samples.sum()} of {len(view.samples)} samples and "
            f"{kept_features.sum()} of {len(view.features)} features pass the filters (at most "
            f"{options.get('max_missing', MAX_MISSING):.0%} missing), which is too few. Check the "
            "file, or raise `max_missing`."
        )
    return kept_samples, kept_features


def by_name(names: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """The positions that a mask keeps, in the order of their names."""
    positions = np.flatnonzero(keep)
    return positions[np.argsort(names[positions].astype(str), kind="stable")]


def standardised(
    view: View,
    source: Source,
    covariates: pd.DataFrame | None,
    basis: np.ndarray | None = None,
    ancestry: int = 0,
) -> Prepared:
    """Every step that learns from a cohort's own statistics. Features that do not vary go."""
    if source.transform == "rank_normal":
        source = source.ranked()
    scores, centre, scale = z_scores(source)
    recipe = Recipe(centre, scale, source.transform, source.offset, basis, source.reference)
    known = {
        key: view.annotation[key][source.columns] for key in view.annotation if key in IDENTITY
    }
    recipe = replace(recipe, annotation=known)
    samples, features = view.samples[source.rows], view.features[source.columns]
    prepared = _varying(
        Prepared(view.name, view.kind, samples.astype(str), features.astype(str), scores, recipe)
    )
    if np.isnan(prepared.values.sum()):
        from omigraph.preprocessing.imputation import impute  # numba is slow to import

        impute(prepared.values)
        prepared = _rescaled(prepared)
    return _adjusted(prepared, covariates, ancestry)


def _informative(source: Source, top: int | None) -> Source:
    """The `top` most variable features, of those that are expressed."""
    if source.transform == "log_cpm":
        source = replace(source, columns=source.columns[source.expressed()])
    if not top or len(source.columns) <= top:
        return source
    # Rounding makes equal variances tie, and the stable sort then decides by name.
    spread = source.by_feature(lambda block: centre_block(block)[1]).astype(np.float32)
    return replace(source, columns=source.columns[np.sort(np.argsort(-spread, stable=True)[:top])])


def _embedded(view: View, rows: np.ndarray) -> Prepared:
    from omigraph.preprocessing.embedding import embed, spectral_loadings  # slow to import

    affinity = sparse.csr_array(view.values[rows][:, rows], dtype=float)
    affinity = affinity - sparse.diags_array(affinity.diagonal())
    affinity.eliminate_zeros()
    affinity.sort_indices()
    loadings = spectral_loadings(affinity)
    values = embed(affinity, loadings)
    centre, scale = values.mean(axis=0), np.sqrt(values.var(axis=0).mean())
    features = np.array([f"dimension {number + 1:02}" for number in range(values.shape[1])])
    recipe = Recipe(centre, np.full(len(centre), scale), loadings=loadings)
    samples = view.samples[rows].astype(str)
    scores = (values - centre) / scale
    return Prepared(view.name, view.kind, samples, features, scores, recipe, affinity)


def _adjusted(prepared: Prepared, covariates: pd.DataFrame | None, ancestry: int) -> Prepared:
    table = pd.DataFrame(covariates)
    if not (len(table.columns) or ancestry) or not len(prepared.features):
        return prepared
    return _varying(adjusted(prepared, table, ancestry))


def _rescaled(prepared: Prepared) -> Prepared:
    """Scale again, in place, and fold the step into the recipe."""
    values, recipe = prepared.values, prepared.recipe
    assert recipe is not None
    _, centre, scale = z_scores(Source.whole(values), out=values)
    centre, scale = recipe.centre + centre * recipe.scale, recipe.scale * scale
    return replace(prepared, recipe=replace(recipe, centre=centre, scale=scale))


def _varying(prepared: Prepared) -> Prepared:
    """Without the features whose scale is 0. The values close up in place, to spare a copy."""
    recipe, values = prepared.recipe, prepared.values
    assert recipe is not None
    keep = recipe.scale > 0
    if keep.all():
        return prepared
    kept = values.reshape(-1)[: len(values) * keep.sum()].reshape(len(values), -1)
    for row in range(len(values)):
        kept[row] = values[row, keep]
    return replace(prepared, features=prepared.features[keep], values=kept, recipe=recipe.of(keep))


def _group_columns(groups: dict[str, list[str]], features: np.ndarray) -> dict[str, np.ndarray]:
    index = pd.Index(features) if groups else pd.Index([])
    found = {name: np.unique(index.get_indexer(members)) for name, members in groups.items()}
    return {name: at[at >= 0] for name, at in sorted(found.items()) if (at >= 0).any()}
