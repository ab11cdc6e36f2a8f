"""One measurement of a cohort, as it was read."""

from dataclasses import dataclass, field, replace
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

    `annotation` holds what is known of the features, an array each: `symbol`; for genotypes
    `variant`, `chromosome`, `position` and the `counted` and `other` allele; for images `voxel` and
    `region`. `grid` has an image's `shape` and `affine`, and any `atlas` with its `regions`.
    `gene_sets` is the GMT file as written. `measures` is `mutations`, `copy_number` or empty.
    """

    name: str
    samples: np.ndarray
    features: np.ndarray
    values: np.ndarray | sparse.csr_array
    kind: Kind = "continuous"
    groups: dict[str, list[str]] = field(default_factory=dict)
    source: str = ""
    annotation: dict[str, np.ndarray] = field(default_factory=dict)
    grid: dict[str, np.ndarray] = field(default_factory=dict)
    gene_sets: dict[str, list[str]] = field(default_factory=dict)
    measures: str = ""

    @property
    def place(self) -> str:
        """How a message names this view."""
        return f"{self.source} (view {self.name!r})" if self.source else f"View {self.name!r}"

    def only(self, samples: np.ndarray) -> "View":
        """This view for those of `samples` that it has. A similarity keeps all of its columns."""
        rows = np.flatnonzero(pd.Index(self.samples).isin(samples))
        if len(rows) == len(self.samples):
            return self
        return replace(self, samples=self.samples[rows], values=self.values[rows])

    def columns(self, columns: np.ndarray) -> "View":
        """This view with some of its features, by position or mask."""
        return replace(
            self,
            features=self.features[columns],
            values=self.values[:, columns],
            annotation={key: known[columns] for key, known in self.annotation.items()},
        )

    def to_frame(self) -> pd.DataFrame:
        """The values by sample and feature, with NaN for missing."""
        values = self.values
        if sparse.issparse(values):
            return pd.DataFrame.sparse.from_spmatrix(values, self.samples, self.features)
        if values.dtype == np.int8:
            values = np.where(values == MISSING_GENOTYPE, np.float32(np.nan), values)
        return pd.DataFrame(values, self.samples, self.features, copy=False)


def distinct(names: np.ndarray) -> np.ndarray:
    """The feature names, with ` (2)`, ` (3)` and so on after those that repeat."""
    series = pd.Series(names, dtype=object)
    while not series.is_unique:
        repeat = series.groupby(series).cumcount()
        series = series.where(repeat == 0, series + " (" + (repeat + 1).astype(str) + ")")
    return series.to_numpy(str)
