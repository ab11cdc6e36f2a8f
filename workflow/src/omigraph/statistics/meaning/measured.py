"""A view as its description reads it: every usable feature, in its own units, with its gaps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from omigraph.data.view import View
from omigraph.preprocessing.ancestry import ancestry_scores
from omigraph.preprocessing.prepare import by_name, prepare, screened
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.scaling import Source
from omigraph.statistics.meaning.contrast import Contrast, Test, against_rest, mid_ranks

# Differences of logs are fold changes. The other transforms keep a feature's order, so that tests
# of ranks need none of them, and effects stay in the units of the file.
LOG_UNITS = {"log1p": "ln(1 + x)", "log_cpm": "log2 CPM", "clr": "centred log ratio"}
_UNITS = {"trend": "alleles", "fisher": "share"}


@dataclass(frozen=True)
class Measured:
    """`source` reads the view's usable samples and features, both sorted by name.

    `covariates` are its `regress_out` columns and ancestry. It is `descriptive` if it helped to
    make the groups.
    """

    view: View
    source: Source
    covariates: pd.DataFrame
    descriptive: bool

    @classmethod
    def of(
        cls, view: View, options: Mapping[str, Any], sheet: pd.DataFrame, prepared: Prepared | None
    ) -> "Measured":
        """The `prepared` view, if it is at hand, spares computing its `ancestry` again."""
        samples, features = screened(view, options)
        source = Source(
            view.values, by_name(view.samples, samples), by_name(view.features, features)
        )
        if (transform := options.get("transform")) in LOG_UNITS:
            source = source.logged(transform)
        if transform == "log_cpm":
            source = replace(source, columns=source.columns[source.expressed()])
        covariates = sheet[list(options.get("regress_out") or [])]
        if options.get("ancestry"):
            components = ancestry_scores(prepared or prepare(view, options, covariates))
            covariates = components.join(covariates, lsuffix=" (computed)")
        return cls(view, source, covariates, options.get("weight") != 0)

    @cached_property
    def samples(self) -> np.ndarray:
        return self.view.samples[self.source.rows]

    @cached_property
    def features(self) -> np.ndarray:
        return self.view.features[self.source.columns]

    def annotation(self, key: str, unknown: Any = None) -> np.ndarray:
        """What the view's annotation says of each of `features`."""
        known = self.view.annotation.get(key)
        return np.full(len(self.features), unknown) if known is None else known[self.source.columns]

    @cached_property
    def test(self) -> Test:
        if self.view.kind == "genotype":
            return "trend"
        return "fisher" if self.view.kind == "binary" or self.holds_only(0, 1) else "wilcoxon"

    @property
    def unit(self) -> str:
        return LOG_UNITS.get(self.source.transform) or _UNITS.get(self.test, "as given")

    def holds_only(self, *codes: float) -> bool:
        """Whether each value is one of `codes`, or missing."""
        blocks = map(self.source.block, self.source.spans())
        return all((np.isin(block, codes) | np.isnan(block)).all() for block in blocks)

    def among(self, groups: pd.Series) -> "Measured":
        """This view for the samples that have a group."""
        kept, source = pd.Index(self.samples).isin(groups.index), self.source
        totals = None if source.totals is None else source.totals[kept]
        return replace(self, source=replace(source, rows=source.rows[kept], totals=totals))

    def picked(self, columns: np.ndarray) -> Source:
        """The source of the `features` at these positions."""
        return replace(self.source, columns=self.source.columns[columns])

    def normal_scores(self, columns: np.ndarray) -> np.ndarray:
        """Some features as z-scores of their ranks, which no outlier can dominate. Gaps stay."""

        def scores(block: np.ndarray) -> np.ndarray:
            seen = ~np.isnan(block)
            quantiles = 0.5 + mid_ranks(block)[0] / (seen.sum(axis=0) + 1)
            return np.where(seen, ndtri(quantiles), np.nan).astype(np.float32)

        return self.picked(columns).by_feature(scores)

    def contrast(self, groups: pd.Series, scores: pd.DataFrame | None = None) -> Contrast:
        """Of the features, or of `scores` that were derived from them and are indexed by sample."""
        own = groups.reindex(self.samples)
        if scores is None:
            return against_rest(self.source, own, self.covariates, self.test)
        return against_rest(Source.whole(scores.loc[self.samples].to_numpy()), own, self.covariates)

    def by_sample(self, values: np.ndarray, names: np.ndarray) -> pd.DataFrame:
        """A part of a table with a row per sample. No view's name can hold a colon."""
        return pd.DataFrame(values, self.samples, names).add_prefix(f"{self.view.name}: ")

    def table(self, groups: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
        """A row per group and item, from arrays that have a row per group or hold for them all."""
        cluster, *arrays = np.broadcast_arrays(groups[:, None], *columns.values())
        table = pd.DataFrame({name: a.ravel() for name, a in zip(columns, arrays, strict=True)})
        return table.assign(
            view=self.view.name, cluster=cluster.ravel(), descriptive=self.descriptive
        )
