"""What the paper says about its benchmark, against ours. Verdicts rest on permutation p-values."""

from collections.abc import Callable

import pandas as pd

from omigraph.core.errors import listing
from omigraph.paper.claims import Claim
from omigraph.paper.fhclust.results import Results, totals

PAPER = "fhclust_paper"
RIVALS = ["kmeans", "spectral", "lracluster", "pins", "snf", "mcca"]
SMALLEST_SUBGROUP = 5

# What was measured for a method, and whether the claim holds of it.
Finding = tuple[str, bool | None]


class Benchmark:
    """The claims. Those on what cancer cohorts show cannot be tested on simulated ones."""

    def __init__(self, results: Results) -> None:
        self.results, self.sums = results, totals(results.together)
        self.rivals = self.sums[self.sums.index.isin(RIVALS)]
        self.field = self.sums[self.sums.index.isin([PAPER, *RIVALS])]
        self.count = len(results.cohorts)
        self.real = not results.simulated
        self.ranks = self.real and len(self.rivals) == len(RIVALS)
        self.data = listing(results.cohorts, 12).replace("'", "")
        self.data += f" ({results.mark.lower()})" if results.mark else ""

    def claims(self) -> list[Claim]:
        """Those on FH-Clust, then those on the other methods and on the benchmark itself."""
        return [*self._on_fhclust(), *self._on_the_rest()]

    def _on_fhclust(self) -> list[Claim]:
        return [
            self._each_form(
                "FH-Clust identifies subgroups of patients",
                "stated in the abstract",
                f"no cluster under {SMALLEST_SUBGROUP} patients, in most cohorts",
                self._subgroups,
            ),
            self._each_form(
                "FH-Clust has the best prognostic value (Table 3)",
                "sum of -log10 p 15.77, first of 7",
                "none of the paper's six rivals has a higher sum",
                lambda method: self._place(method, "survival", 1),
            ),
            self._each_form(
                "FH-Clust is second in enriched clinical variables (Table 2)",
                "11, second of 7",
                "at most one of the six rivals has more",
                lambda method: self._place(method, "enriched", 2),
            ),
            self._each_form(
                "FH-Clust's clusters differ in survival in half of the cohorts (Table 4)",
                "5 of 10",
                "p <= 0.05 in at least half",
                lambda method: self._share(method, "significant", 0.5),
            ),
            self._each_form(
                "FH-Clust's clusters are clinically enriched in most cohorts (Table 4)",
                "8 of 10",
                "an enriched variable in at least 80%",
                lambda method: self._share(method, "any_enriched", 0.8),
            ),
            self._each_form(
                "FH-Clust chooses 2 to 4 clusters (Table 5)",
                "2 to 4",
                "in every cohort",
                self._cluster_counts,
            ),
            self._each_form(
                "FH-Clust does better on all views than on any one (Fig. 9)",
                "better survival and enrichment",
                "both sums exceed those of each view, over the cohorts that have it",
                self._integration,
            ),
            self._each_form(
                "The log-rank statistic of the clusters follows a chi-square distribution",
                "assumed",
                "its p is within a factor of 10 of the permutation p wherever that is over 0.001",
                self._approximation,
            ),
            self._each_form(
                "FH-Clust takes 110 s per cohort; only spectral and SNF are faster (Table 6)",
                "110 s on 24 cores",
                "the paper timed other programs on another machine",
                lambda method: (f"{self._rows(method)['seconds'].mean():.3f} CPU s", None),
            ),
        ]

    def _on_the_rest(self) -> list[Claim]:
        survival, enriched = (self.rivals[name].nlargest(6) for name in ("survival", "enriched"))
        spans = self.field[["survival", "enriched"]].agg(["min", "max"])
        integrative = self.field["significant"].drop(["kmeans", "spectral"], errors="ignore")
        before, after = self.results.counts[["prepared", "after_gini"]].sum()
        return [
            self._among_methods(
                "PINS and MCCA lead the rivals in prognostic value (Table 3)",
                "PINS 15.35, MCCA 15.11",
                "they have the two highest sums of the six",
                _named(survival),
                set(survival.index[:2]) == {"pins", "mcca"},
            ),
            self._among_methods(
                "Spectral clustering has the most enriched clinical variables (Table 2)",
                "13",
                "none of the paper's other methods has more",
                _named(enriched),
                enriched.get("spectral") == self.field["enriched"].max(),
            ),
            self._among_methods(
                "Each multi-omics method separates survival in four or more cohorts (Table 4)",
                "at least 4 of 10",
                "p <= 0.05 in at least 40% for each",
                f"{_named(integrative)}; of {self.count}",
                integrative.min() >= 0.4 * self.count,
            ),
            self._among_methods(
                "All methods perform quite similarly (Fig. 6)",
                "stated",
                "on either measure, the lowest of the seven is at least half of the highest",
                ", ".join(f"{name} {low:.3g} to {high:.3g}" for name, (low, high) in spans.items()),
                (2 * spans.loc["min"] >= spans.loc["max"]).all(),
            ),
            Claim(
                "The Gini filter removes features (Table 1)",
                "counts not in the text",
                f"{before - after:,} of {before:,} removed",
                self.data,
                bool(after < before) if self.real else None,
                rule="it removes any",
            ),
        ]

    def _each_form(
        self, claim: str, published: str, rule: str, find: Callable[[str], Finding]
    ) -> Claim:
        measured, holds = find(PAPER)
        if "fhclust_authors" in self.sums.index:
            measured += f". Authors' script: {find('fhclust_authors')[0]}"
        default = find("fhclust")[0] if "fhclust" in self.sums.index else ""
        return Claim(claim, published, measured, self.data, holds, default, rule)

    def _among_methods(
        self, claim: str, published: str, rule: str, measured: str, holds: bool
    ) -> Claim:
        verdict = bool(holds) if self.ranks else None
        return Claim(claim, published, measured, self.data, verdict, rule=rule)

    def _rows(self, method: str) -> pd.DataFrame:
        return self.results.together.query("method == @method")

    def _subgroups(self, method: str) -> Finding:
        rows = self._rows(method)
        sound = int((rows["smallest_cluster"] >= SMALLEST_SUBGROUP).sum())
        largest = rows["largest_share"].median()
        text = f"in {sound} of {self.count}; the largest cluster holds a median {largest:.0%}"
        return text, 2 * sound > self.count

    def _place(self, method: str, measure: str, worst: int) -> Finding:
        columns = [measure, f"{measure}_chi2"]
        value, approximate = values = self.sums.loc[method, columns]
        ahead, ahead_chi2 = (self.rivals[columns] > values).sum()
        text = f"{value:.3g}, behind {ahead} of the paper's rivals"
        text += f" (chi-square: {approximate:.3g}, behind {ahead_chi2})"
        return text, bool(ahead < worst) if self.ranks else None

    def _share(self, method: str, measure: str, least: float) -> Finding:
        found, approximate = (int(self.sums.at[method, c]) for c in (measure, f"{measure}_chi2"))
        text = f"{found} of {self.count} (chi-square: {approximate})"
        return text, found >= least * self.count if self.real else None

    def _cluster_counts(self, method: str) -> Finding:
        k = self._rows(method)["k"]
        text = f"{k.min()} to {k.max()}; at most 4 in {(k <= 4).sum()} of {self.count}"
        return text, bool(k.max() <= 4) if self.real else None

    def _integration(self, method: str) -> Finding:
        measures = ["survival", "enriched"]
        together = self._rows(method).set_index("dataset")[measures]
        gains = pd.DataFrame(
            {
                view: together.loc[rows["dataset"]].sum() - rows[measures].sum()
                for view, rows in self.results.alone.query("method == @method").groupby("view")
            }
        ).min(axis=1)
        text = "{:+.3g} in survival and {:+.0f} in enrichment, against the best view".format(*gains)
        return text, bool((gains > 0).all()) if self.real else None

    def _approximation(self, method: str) -> Finding:
        rows = self._rows(method).query("survival < 3").reset_index()
        if rows.empty:
            return "every permutation p is under 0.001", None
        errors = (rows["survival_chi2"] - rows["survival"]).abs()
        worst = rows.loc[errors.idxmax()]
        approximate, exact = 10 ** -worst["survival_chi2"], 10 ** -worst["survival"]
        text = f"at worst p = {approximate:.2g} for {exact:.2g}, in {worst['dataset']}"
        return text, bool(errors.max() <= 1)


def _named(values: pd.Series) -> str:
    return ", ".join(f"{name} {value:.3g}" for name, value in values.items())
