"""Ancestry as the leading principal components of genotypes (Price et al. 2006)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError
from omigraph.core.linalg import pca
from omigraph.core.randomness import subsample
from omigraph.preprocessing.prepared import Prepared, all_samples

# A random share of the variants costs less, and has less linkage to form components of its own.
MOST_VARIANTS = 20_000
# Fewer variants or samples cannot tell ancestry from linkage or from chance.
FEWEST_VARIANTS, FEWEST_SAMPLES = 500, 30
# This eigenvalue is taken for noise. It lies this many Tracy-Widom units under the noise's edge.
NOISE_RANK, BELOW_EDGE = 12, 14.5
MEDIAN_CHI_SQUARE = 0.4549


def component_names(count: int) -> list[str]:
    """The columns under which computed components join the sample table."""
    return [f"ancestry {number}" for number in range(1, count + 1)]


def ancestry_components(views: Sequence[Prepared], count: int) -> pd.DataFrame:
    """The `count` leading components of the genotype views, for the samples that have one."""
    genotypes = [view for view in views if view.kind == "genotype"]
    if not genotypes:
        raise InputError(
            "`ancestry` needs a view of genotypes. Give one (a table of allele counts takes "
            "`kind: genotype`), or remove `ancestry`."
        )
    samples, values = _variants(genotypes)
    if 2 * count > min(values.shape):
        raise InputError(
            f"`ancestry: {count}` would remove most of what {len(samples):,} samples and "
            f"{values.shape[1]:,} variants hold. Ask for at most {min(values.shape) // 2}."
        )
    scores = pca(values, count).scores.astype(float)
    return pd.DataFrame(scores / scores.std(axis=0), samples, component_names(count))


def population_structure(view: Prepared) -> np.ndarray:
    """The components of a genotype view that stand above the noise all over the genome.

    The median variant must follow a component, so that a few strong loci make none.
    """
    values = _variants([view])[1]
    n, width = values.shape
    if width < FEWEST_VARIANTS or n < FEWEST_SAMPLES:
        return np.empty((n, 0))
    found = pca(values, NOISE_RANK)
    roots = np.sqrt([n, width])
    unit = (1 / roots).sum() ** (1 / 3) / roots.sum()
    edge = found.squares[-1] * (1 + BELOW_EDGE * unit)
    typical = found.squares * width * np.median(found.axes**2, axis=0) / MEDIAN_CHI_SQUARE
    scores = found.scores[:, (found.squares > edge * (1 + 3 * unit)) & (typical > edge)]
    return np.asarray(scores / scores.std(axis=0), float)


def _variants(views: Sequence[Prepared]) -> tuple[np.ndarray, np.ndarray]:
    """The views' samples, and their variants side by side. A view that a sample lacks is 0."""
    samples, total = all_samples(views), sum(len(view.features) for view in views)
    parts = []
    for view in views:
        width = len(view.features)
        chosen = subsample(width, -(-MOST_VARIANTS * width // total))
        parts.append(np.zeros((len(samples), len(chosen)), np.float32))
        parts[-1][samples.searchsorted(view.samples)] = view.values[:, chosen]
    return samples, np.hstack(parts)
