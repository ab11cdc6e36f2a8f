"""Removal of batch, site, age or sex from a view's z-scores. No label is read.

Each feature loses its linear fit to the covariates. In a continuous view it is then divided by its
spread at the sample's level of each category, shrunk towards the level's mean spread over all
features, as in ComBat (Johnson et al. 2007).

Residuals of one fit are anticorrelated between samples with like covariates, which a classifier
turns into scores far above or below chance (Snoek et al. 2019). So validation fits the adjustment
again in each training fold. The step can be undone, so that no unadjusted copy is stored.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from omigraph.core.parallel import blocks, thread_map
from omigraph.preprocessing.ancestry import ancestry_terms
from omigraph.preprocessing.covariates import (
    MIN_LEVEL,
    Terms,
    describe,
    design,
    small_levels,
    typed,
    width_of,
)
from omigraph.preprocessing.prepared import Prepared, Recipe

BLOCK_CELLS = 2**19
LEAST_VARIANCE_RATIO = 0.01
SAMPLES_PER_TERM = 10


def adjusted(view: Prepared, covariates: pd.DataFrame, ancestry: int = 0) -> Prepared:
    """`view`, complete and not yet adjusted, less `covariates` and `ancestry` components.

    Its values are overwritten. A feature with nothing left gets a `scale` of 0 in the recipe.
    """
    terms = describe(typed(covariates).reindex(view.samples))
    terms += ancestry_terms(view, ancestry) if ancestry else []
    return _fitted(view, covariates, terms, np.ones(len(view.samples), bool))


def remove_effects(
    scores: np.ndarray, recipe: Recipe, covariates: pd.DataFrame | None, samples: np.ndarray
) -> None:
    """Adjust new samples' z-scores, in place, as the recipe's training samples were.

    A new sample's ancestry is the mix of the components' effects that best fits its genotypes.
    """
    if recipe.effects is None:
        return
    given = [term for term in recipe.covariates if "scores" not in term]
    matrix = design(covariates, given, samples)
    effects, ancestry = np.split(recipe.effects, [matrix.shape[1]])
    scores -= matrix @ effects
    if len(ancestry):
        scores -= np.nan_to_num(scores) @ np.linalg.pinv(ancestry) @ ancestry
    if recipe.log_spreads is not None:
        scores /= np.exp(matrix @ recipe.log_spreads)


def terms_of(view: Prepared) -> Terms:
    """What was removed from the view: columns of the sample table, then computed components."""
    return view.recipe.covariates if view.recipe else []


def adjusted_for(view: Prepared) -> list[str]:
    """The sample table's columns whose effects were removed from the view."""
    return [term["name"] for term in terms_of(view) if "scores" not in term]


def unadjusted(view: Prepared, covariates: pd.DataFrame) -> Prepared:
    """The view with the covariates' effects put back. Its features keep their centre and scale."""
    recipe = view.recipe
    if recipe is None or recipe.effects is None:
        return view
    matrix = design(covariates, recipe.covariates, view.samples).astype(np.float32)
    values, effects, log_spreads = np.empty_like(view.values), recipe.effects, recipe.log_spreads

    def restore(span: slice) -> None:
        spread = 1 if log_spreads is None else np.exp(matrix @ log_spreads[:, span])
        values[:, span] = view.values[:, span] * spread + matrix @ effects[:, span]

    thread_map(restore, _spans(values))
    plain = replace(recipe, covariates=[], effects=None, log_spreads=None)
    return replace(view, values=values, recipe=plain)


def refitted(
    view: Prepared,
    covariates: pd.DataFrame,
    train: np.ndarray,
    unlabelled: np.ndarray | None = None,
) -> Prepared:
    """An adjusted view with its adjustment learned again, from the samples with the ids `train`.

    Levels of under MIN_LEVEL samples, such as matched pairs, count as average: they are kept in one
    fold instead. A level that training hardly has, such as a held-out site, is adjusted by its own
    samples. The `unlabelled` ids join in where they are the majority and the training set is small.
    """
    if not terms_of(view):
        return view
    table = typed(covariates[adjusted_for(view)]).reindex(view.samples)
    rows, terms = np.isin(view.samples, train), []
    fitted = rows.copy()
    for _, column in table.items():
        small = small_levels(column)
        if 2 * small.sum() > column.count():
            continue
        (term,) = describe(column.mask(small).to_frame())
        terms.append(term | {"average": sorted(set(column[small].astype(str)))})
        if "levels" in term:
            trained = pd.Series(rows, column.index).groupby(column.mask(small), observed=True)
            rare = (trained.transform("sum") < MIN_LEVEL) & (trained.transform("mean") < 0.25)
            fitted |= rare.to_numpy()
    terms += [term for term in terms_of(view) if "scores" in term]
    spare = np.isin(view.samples, [] if unlabelled is None else unlabelled)
    width = sum(width_of(term) for term in terms)
    if rows.sum() < min(spare.sum(), SAMPLES_PER_TERM * width):
        fitted |= spare
    plain = unadjusted(view, covariates)
    return _fitted(plain, table, terms, fitted if fitted.sum() > 1 else np.ones_like(fitted))


def _fitted(view: Prepared, covariates: pd.DataFrame, terms: Terms, rows: np.ndarray) -> Prepared:
    values, recipe = view.values, view.recipe
    assert recipe is not None
    matrix = design(covariates, terms, view.samples)
    full = np.column_stack([np.ones(len(matrix)), matrix])
    solver = np.linalg.pinv(full * rows[:, None], rcond=1e-8)
    coefficients = np.empty((full.shape[1], values.shape[1]), np.float32)

    def regress(span: slice) -> None:
        coefficients[:, span] = solver @ values[:, span]
        values[:, span] -= full @ coefficients[:, span]

    thread_map(regress, _spans(values))
    log_spreads = _equalised(values, matrix, terms, rows) if view.kind == "continuous" else None
    scale = np.ones(values.shape[1], np.float32)
    if view.kind != "similarity":
        scale = np.sqrt(np.einsum("ij,ij->j", values, values, dtype=float) / len(values))
        scale = np.where(scale > 1e-4, scale, 0).astype(np.float32)
    divisor = np.where(scale > 0, scale, np.inf)
    values /= divisor
    recipe = replace(
        recipe,
        centre=recipe.centre + coefficients[0] * recipe.scale,
        scale=recipe.scale * scale,
        covariates=terms,
        effects=coefficients[1:] / divisor if terms else None,
        log_spreads=log_spreads,
    )
    # A given similarity still holds the covariates' effect; its adjusted embedding stands for it.
    return replace(view, recipe=recipe, affinity=None)


def _equalised(
    residuals: np.ndarray, matrix: np.ndarray, terms: Terms, rows: np.ndarray
) -> np.ndarray | None:
    """Give the levels of each category one spread, in place. Returns the effects on its log."""
    log_spreads = np.zeros((matrix.shape[1], residuals.shape[1]), np.float32)
    for own, members in _levels(matrix, terms):
        members = members & rows
        large = members.sum(axis=1) >= MIN_LEVEL
        if large.sum() > 1:
            log_spreads[own][large] = np.log(_variance_ratios(residuals, members[large])) / 2
            coded = matrix[:, own].astype(np.float32)
            for span in _spans(residuals):
                residuals[:, span] /= np.exp(coded @ log_spreads[own, span])
    return log_spreads if log_spreads.any() else None


def _levels(matrix: np.ndarray, terms: Terms) -> list[tuple[slice, np.ndarray]]:
    """Each categorical term's columns of the design, and a mask of each level's samples."""
    ends = np.cumsum([width_of(term) for term in terms], dtype=int)
    spans = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
    pairs = zip(spans, terms, strict=True)
    return [(span, matrix[:, span].T > 0) for span, term in pairs if "levels" in term]


def _variance_ratios(residuals: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each level's variance of each feature over the pooled one, shrunk by empirical Bayes."""
    weights, sizes = members.astype(np.float32), members.sum(axis=1, keepdims=True)

    def moments(span: slice) -> np.ndarray:
        squares = np.square(residuals[:, span])
        return np.stack([weights @ squares, weights @ np.square(squares)])

    second, fourth = np.concatenate(thread_map(moments, _spans(residuals)), axis=2)
    pooled = second.sum(axis=0) / (sizes - 1).sum()
    varies = pooled > 1e-8
    ratios = np.ones(second.shape)
    if varies.any():
        found = second[:, varies] / (sizes - 1) / pooled[varies]
        noise = np.mean(fourth[:, varies] / (sizes - 1) / pooled[varies] ** 2 - found**2, axis=1)
        reliable = np.clip(1 - noise / (sizes[:, 0] - 1) / (found.var(axis=1) + 1e-12), 0, 1)
        prior = found.mean(axis=1, keepdims=True)
        ratios[:, varies] = prior + reliable[:, None] * (found - prior)
    return np.maximum(ratios, LEAST_VARIANCE_RATIO)


def _spans(values: np.ndarray) -> list[slice]:
    return blocks(values.shape[1], max(BLOCK_CELLS // len(values), 64))
