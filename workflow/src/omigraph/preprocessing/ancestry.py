"""Ancestry as the leading principal components of genotypes (Price et al. 2006)."""

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError
from omigraph.core.linalg import pca
from omigraph.core.randomness import subsample
from omigraph.preprocessing.covariates import Terms
from omigraph.preprocessing.prepared import Prepared

# A random share of the variants costs less, and has less linkage to form components of its own.
MOST_VARIANTS = 20_000
# Fewer variants or samples cannot tell ancestry from linkage or from chance.
FEWEST_VARIANTS, FEWEST_SAMPLES = 100, 30
# This eigenvalue is taken for noise. It lies this many Tracy-Widom units under the noise's edge.
NOISE_RANK, BELOW_EDGE = 12, 14.5
# Of one degree of freedom: the median, and its relative standard error from one value.
MEDIAN_CHI_SQUARE, MEDIAN_ERROR = 0.4549, 2.33


def ancestry_terms(view: Prepared, count: int) -> Terms:
    """The `count` leading components as covariates, each with its `samples` and their `scores`."""
    if view.kind != "genotype":
        raise InputError(
            f"View {view.name!r} is {view.kind}, and `ancestry` needs genotypes. Give a table of "
            "allele counts `kind: genotype`, or remove `ancestry`."
        )
    values = _variants(view)
    if 2 * count > min(values.shape):
        raise InputError(
            f"View {view.name!r}: `ancestry: {count}` would remove most of what {len(values):,} "
            f"samples and {values.shape[1]:,} variants hold. Ask for fewer components."
        )
    return [
        {"name": f"ancestry {number}", "mean": 0.0, "spread": 1.0}
        | {"samples": view.samples, "scores": scores / (scores.std() or 1)}
        for number, scores in enumerate(pca(values, count).scores.T.astype(float), start=1)
    ]


def ancestry_scores(view: Prepared) -> pd.DataFrame:
    """The components that were computed and removed from the view, by sample."""
    terms = [term for term in view.recipe.covariates if "scores" in term] if view.recipe else []
    return pd.DataFrame({t["name"]: pd.Series(t["scores"], t["samples"]) for t in terms})


def population_structure(view: Prepared) -> np.ndarray:
    """The components of a genotype view that stand above the noise all over the genome.

    The median variant must follow a component, so that a few strong loci make none.
    """
    values = _variants(view)
    n, width = values.shape
    if width < FEWEST_VARIANTS or n < FEWEST_SAMPLES:
        return np.empty((n, 0))
    found = pca(values, NOISE_RANK)
    roots = np.sqrt([n, width])
    unit = (1 / roots).sum() ** (1 / 3) / roots.sum()
    edge = found.squares[-1] * (1 + BELOW_EDGE * unit)
    typical = found.squares * width * np.median(found.axes**2, axis=0) / MEDIAN_CHI_SQUARE
    widespread = typical > edge * (1 + MEDIAN_ERROR / width**0.5)
    scores = found.scores[:, widespread & (found.squares > edge * (1 + 3 * unit))]
    return np.asarray(scores / scores.std(axis=0), float)


def _variants(view: Prepared) -> np.ndarray:
    return view.values[:, subsample(len(view.features), MOST_VARIANTS)]
