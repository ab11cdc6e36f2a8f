"""Which samples and features of a view have enough values to be used."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from omigraph.data.view import MISSING_GENOTYPE, View

MAX_MISSING = 0.2
MIN_CALL_RATE = 0.95
MIN_MAF = 0.01


def usable(view: View, options: Mapping[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the samples and of the features to keep.

    The emptiest go first, so that a block of failed samples does not take every feature with it,
    nor the reverse. In a similarity, a sample needs a link to another.
    """
    if sparse.issparse(view.values):
        linked = (view.values != 0).sum(axis=1) > (view.values.diagonal() != 0)
        return linked, linked
    genotypes = view.kind == "genotype"
    missing = view.values == MISSING_GENOTYPE if genotypes else np.isnan(view.values)
    samples, features = np.ones(len(view.samples), bool), np.ones(len(view.features), bool)
    if missing.any():
        for limit in np.linspace(0.99, options.get("max_missing", MAX_MISSING), 5):
            features &= _counts(missing, samples) <= limit * samples.sum() + 1e-9
            samples &= _counts(missing.T, features) <= limit * features.sum() + 1e-9
    if genotypes:
        absent = _counts(missing, samples)
        called = samples.sum() - absent
        alleles = view.values.sum(axis=0, where=samples[:, None], dtype=np.int32)
        alleles -= MISSING_GENOTYPE * absent
        minor = np.minimum(alleles, 2 * called - alleles)
        features &= called >= options.get("min_call_rate", MIN_CALL_RATE) * samples.sum() - 1e-9
        features &= minor >= options.get("min_maf", MIN_MAF) * 2 * called - 1e-9
    return samples, features


def _counts(flags: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return flags.sum(axis=0, where=True if rows.all() else rows[:, None], dtype=np.int32)
