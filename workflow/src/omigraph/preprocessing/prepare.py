"""The steps from a view to complete z-scores, none of which sees a label.

Drop what is too incomplete; take logs; keep the most variable features; rank-normalise; remove
covariates; impute from the nearest samples; scale.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError
from omigraph.data.view import View
from omigraph.preprocessing import covariates as adjustment
from omigraph.preprocessing import transforms
from omigraph.preprocessing.defaults import top_variance
from omigraph.preprocessing.filters import MAX_MISSING, usable
from omigraph.preprocessing.prepared import Prepared, Recipe
from omigraph.preprocessing.scaling import gather, spreads, z_scores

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
    rows, columns = _by_name(view.samples, kept_samples), _by_name(view.features, kept_features)
    if view.kind == "similarity":
        prepared = _embedded(view, rows)
    else:
        top = top_variance(options, view.kind, all_features)
        prepared = _standardised(view, rows, columns, options.get("transform") or "none", top)
    if covariates is not None and len(covariates.columns):
        prepared = _adjusted(prepared, covariates)
    if not len(prepared.features):
        raise InputError(
            f"{view.place}: no feature is left that varies between samples. Check the file, its "
            "`transform` and `regress_out`, or remove the view."
        )
    if np.isnan(prepared.values.sum()):
        from omigraph.preprocessing.imputation import impute  # numba is slow to import

        impute(prepared.values)
        prepared = _rescaled(prepared)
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


def _by_name(names: np.ndarray, keep: np.ndarray) -> np.ndarray:
    positions = np.flatnonzero(keep)
    return positions[np.argsort(names[positions].astype(str), kind="stable")]


def _standardised(
    view: View, rows: np.ndarray, columns: np.ndarray, transform: str, top: int | None
) -> Prepared:
    values, samples = view.values, view.samples[rows].astype(str)
    features = view.features.astype(str)
    offset, basis, reference = 0.0, None, None
    if transform in transforms.LOG_TRANSFORMS:
        values, features = gather(values, rows, columns), features[columns]
        offset, keep = transforms.learn_transform(values, transform)
        values = transforms.log_transform(values, transform, offset)
        rows, columns = np.arange(len(rows)), np.flatnonzero(keep)
        basis = features if transform in ("log_cpm", "clr") else None
    if top and len(columns) > top:
        # Rounding makes equal variances tie, and the stable sort then decides by name.
        spread = spreads(values, rows, columns).astype(np.float32)
        columns = columns[np.sort(np.argsort(-spread, kind="stable")[:top])]
    features = features[columns]
    if transform == "rank_normal":
        values = gather(values, rows, columns)
        reference = np.sort(values, axis=0)
        values = transforms.rank_normal(values, reference)
        rows, columns = np.arange(len(rows)), np.arange(len(columns))
    scores, centre, scale = z_scores(values, rows, columns)
    recipe = Recipe(centre, scale, transform, offset, basis, reference)
    return _keep(Prepared(view.name, view.kind, samples, features, scores, recipe), scale > 0)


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


def _adjusted(prepared: Prepared, covariates: pd.DataFrame) -> Prepared:
    assert prepared.recipe is not None
    terms = adjustment.describe(covariates.reindex(prepared.samples))
    design = adjustment.design(covariates, terms, prepared.samples)
    effects = adjustment.regress_out(prepared.values, design)
    recipe = replace(prepared.recipe, covariates=terms, effects=effects)
    # A given similarity still holds the covariates' effect; its adjusted embedding stands for it.
    prepared = replace(prepared, recipe=recipe, affinity=None)
    return prepared if prepared.kind == "similarity" else _rescaled(prepared)


def _rescaled(prepared: Prepared) -> Prepared:
    """Scale again, folding the step into the recipe. Features with nothing left are dropped."""
    values, recipe = prepared.values, prepared.recipe
    assert recipe is not None
    _, centre, scale = z_scores(values, np.arange(len(values)), np.arange(values.shape[1]), values)
    recipe = replace(
        recipe,
        centre=recipe.centre + centre * recipe.scale,
        scale=recipe.scale * scale,
        effects=None if recipe.effects is None else recipe.effects / np.maximum(scale, 1e-30),
    )
    return _keep(replace(prepared, recipe=recipe), scale > 1e-4)


def _keep(prepared: Prepared, keep: np.ndarray) -> Prepared:
    if keep.all():
        return prepared
    per_feature = {
        name: value[..., keep]
        for name in ("centre", "scale", "reference", "effects")
        if (value := getattr(prepared.recipe, name)) is not None
    }
    assert prepared.recipe is not None
    return replace(
        prepared,
        features=prepared.features[keep],
        values=prepared.values.compress(keep, axis=1),
        recipe=replace(prepared.recipe, **per_feature),
    )


def _group_columns(groups: dict[str, list[str]], features: np.ndarray) -> dict[str, np.ndarray]:
    index = pd.Index(features) if groups else pd.Index([])
    found = {name: np.unique(index.get_indexer(members)) for name, members in groups.items()}
    return {name: at[at >= 0] for name, at in sorted(found.items()) if (at >= 0).any()}
