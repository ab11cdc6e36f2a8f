"""One measurement of a cohort, as it was read."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

Kind = Literal["continuous", "binary", "genotype", "similarity"]

MISSING_GENOTYPE = -1


@dataclass(frozen=True)
class View:
    """A matrix with samples in rows.

    `samples` and `features` are arrays of unique strings. `values` holds floats with NaN for
    missing; for genotypes, int8 allele counts with MISSING_GENOTYPE; for a similarity, a symmetric
    non-negative sparse array whose `features` are its samples. A categorical view arrives as
    binary indicators. `groups` maps a region or pathway to the names of its features, and `source`
    is the file to name in messages.
    """

    name: str
    samples: np.ndarray
    features: np.ndarray
    values: np.ndarray | sparse.csr_array
    kind: Kind = "continuous"
    groups: dict[str, list[str]] = field(default_factory=dict)
    source: str = ""

    @property
    def place(self) -> str:
        """How a message names this view."""
        return f"{self.source} (view {self.name!r})" if self.source else f"View {self.name!r}"


def distinct(names: np.ndarray) -> np.ndarray:
    """The feature names, with ` (2)`, ` (3)` and so on after those that repeat."""
    series = pd.Series(names, dtype=object)
    while not series.is_unique:
        repeat = series.groupby(series).cumcount()
        series = series.where(repeat == 0, series + " (" + (repeat + 1).astype(str) + ")")
    return series.to_numpy(str)
