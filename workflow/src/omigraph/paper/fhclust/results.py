"""The benchmark over all cohorts, in the sums that the figures, tables and claims share."""

from dataclasses import dataclass

import pandas as pd

MEASURES = ["survival", "survival_chi2", "enriched", "enriched_chi2"]


@dataclass(frozen=True)
class Results:
    """`scores` and `counts` hold `compare`'s rows, with a column `dataset` before them."""

    scores: pd.DataFrame
    counts: pd.DataFrame
    simulated: list[str]

    @property
    def together(self) -> pd.DataFrame:
        """The rows for all views together."""
        return self.scores[self.scores["view"].isna()].drop(columns="view")

    @property
    def alone(self) -> pd.DataFrame:
        """The rows for single views."""
        return self.scores.dropna(subset="view")

    @property
    def cohorts(self) -> list[str]:
        """The datasets, in the config's order."""
        return list(self.scores["dataset"].unique())

    @property
    def methods(self) -> list[str]:
        """The methods, in the config's order."""
        return list(self.scores["method"].unique())

    @property
    def mark(self) -> str:
        """What a figure says about simulated cohorts; empty if there is none."""
        if len(self.simulated) == len(self.cohorts):
            return "Simulated data"
        return f"Simulated data in: {', '.join(self.simulated)}" if self.simulated else ""


def totals(rows: pd.DataFrame) -> pd.DataFrame:
    """By method: the sums of MEASURES, and the cohorts with significant survival or enrichment."""
    flagged = rows.assign(
        any_enriched=rows["enriched"] > 0, any_enriched_chi2=rows["enriched_chi2"] > 0, cohorts=1
    )
    counted = ["significant", "significant_chi2", "any_enriched", "any_enriched_chi2", "cohorts"]
    return flagged.groupby("method", sort=False)[[*MEASURES, *counted]].sum()


def best_view(alone: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """Each cohort and method's row with the highest `first`; `second` settles ties."""
    ranked = alone.sort_values([first, second], ascending=False, kind="stable")
    return ranked.drop_duplicates(["dataset", "method"]).sort_index()
