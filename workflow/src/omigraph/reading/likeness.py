"""Whether the values under a name are like those of the samples beside it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

FEWEST_FEATURES, MOST_FEATURES = 4, 1000
MOST_SAMPLES = 100
# Samples differ by no more than this many robust standard deviations, nor by less than the floors.
DEVIATIONS = 6
# Values that are this many times as large as the samples', or as small, are of another quantity.
GROSS_RATIO = 100
FEW_LEVELS = 5


class Reference:
    """What the samples at `positions` have in common. `values` has a row for each name."""

    def __init__(self, values: np.ndarray, positions: Sequence[int]) -> None:
        self._values = values[:, :: values.shape[1] // MOST_FEATURES + 1]
        self._complete = len(positions) <= MOST_SAMPLES
        self._rows = self._frame(positions[:: len(positions) // MOST_SAMPLES + 1])
        self._levels = set(pd.unique(self._rows.to_numpy().ravel()[:100_000]))
        self._ranks = self._rows.rank(axis=1, pct=True).fillna(0.5)
        self._usual = self._profile(self._rows)

    def empty(self, position: int) -> bool:
        return bool(self._frame([position]).isna().all(axis=None))

    def follows(self, position: int) -> bool | None:
        """Whether it is high where the samples are; None if they do not agree on that."""
        usual = self._usual["agreement"].median()
        found = self._profile(self._frame([position]))["agreement"].iloc[0]
        return bool(found > usual / 2) if usual > 0.5 else None

    def unlike(self, positions: Sequence[int], gross: bool = False, deep: bool = False) -> bool:
        """Whether all of these, or the first few, stand out.

        Groups of samples may differ in scale or in pattern. A `gross` difference is one in both.
        With `deep`, larger values that keep the samples' order and proportions are only depth.
        """
        rows = self._frame(positions[:5])
        if rows.shape[1] < FEWEST_FEATURES:
            return False
        known = {level for level in self._levels if not np.isnan(level)}
        if len(known) <= FEW_LEVELS:  # such as genotypes, where any mixture is plausible
            return bool((rows.notna() & ~rows.isin(known)).any(axis=1).all())
        found, usual = self._profile(rows), self._usual
        typical = usual.median()
        odd = (found["whole"] != typical["whole"]) & (usual["whole"].nunique() == 1)
        odd &= found["count"] >= FEWEST_FEATURES
        odd &= found["size"] > -np.inf
        odd |= (found["size"] - typical["size"]).abs().between(np.log(GROSS_RATIO), 1e9)
        odd |= rows.apply(self._is_derived, axis=1)
        noise = 1 / np.sqrt(found["count"].clip(lower=1))

        def apart(key: str, floor: pd.Series) -> pd.Series:
            scatter = DEVIATIONS * 1.48 * (usual[key] - typical[key]).abs().median()
            return (found[key] - typical[key]).abs() > np.fmax(floor, scatter)

        scale = apart("mean", np.exp(typical["spread"]) * (1 + 4 * noise))
        scale |= apart("spread", np.log(2.5) + 2 * noise)
        if deep and typical["agreement"] > 0.5:
            more = found - typical
            even = (more["spread"] - more["size"]).abs() < np.log(1.5)
            scale &= ~(even & (more["size"] > 0) & (more["agreement"] > -0.1))
        pattern = apart("agreement", 0.4 + 1.5 * noise * (not gross))
        if gross:
            return bool((odd | (scale & pattern)).all())
        odd |= scale | pattern
        odd |= (found["sorted"] > 0) & (typical["sorted"] == 0)
        if self._complete and len(self._rows) > 2:
            odd |= np.isclose(rows, self._rows.median(), 2e-3, 5e-3, equal_nan=True).all(axis=1)
        return bool(odd.all())

    def _is_derived(self, row: pd.Series) -> bool:
        """Whether it is a weighted sum of several samples, as a group's mean is."""
        others = self._rows.drop(index=row.name, errors="ignore")
        known = (others.notna().all() & row.notna()).to_numpy()
        design, target = others.to_numpy().T[known], row.to_numpy()[known]
        if known.sum() < len(others) + 5:
            return bool(np.allclose(row, others.mean(), 2e-3, 5e-3, equal_nan=True))
        weights = np.linalg.lstsq(design, target)[0]
        scatter = np.median(np.linalg.norm(design - target[:, None], axis=0))
        exact = np.linalg.norm(target - design @ weights) < 0.005 * scatter
        return bool(exact and (np.abs(weights) > 0.005).sum() > 1)

    def _frame(self, positions: Sequence[int]) -> pd.DataFrame:
        return pd.DataFrame(self._values[list(positions)].astype(float), list(positions))

    def _profile(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`agreement` is the rank correlation with the other samples' mean ranks."""
        ranks = rows.rank(axis=1, pct=True)
        others = self._ranks.sum() - self._ranks.reindex(rows.index, fill_value=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            steps = np.sign(rows.diff(axis=1)).sum(axis=1).abs()
            return pd.DataFrame({
                "count": rows.count(axis=1),
                "mean": rows.mean(axis=1),
                "spread": np.log(rows.std(axis=1)),
                "size": np.log(rows.abs().mean(axis=1)),
                "whole": (rows.fillna(0) % 1 == 0).all(axis=1).astype(float),
                "sorted": (steps >= max(rows.shape[1] - 1, 6)).astype(float),
                "agreement": ranks.corrwith(others, axis=1),
            })  # fmt: skip
