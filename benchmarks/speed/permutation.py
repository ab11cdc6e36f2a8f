"""Permutation tests of 300 simulated patients in four clusters that make no difference.

That is the slow case for us: no permutation can be dismissed by a bound.
"""

from collections.abc import Callable
from tempfile import NamedTemporaryFile

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.speed.case import Case, Timed, run_peer
from omigraph.statistics.hypotheses import chi_square, kruskal, logrank

SAMPLES, CLUSTERS, LEVELS = 300, 4, 4
PERMUTATIONS = 200_000
R_PERMUTATIONS = 3_000  # R's time is scaled up from these.

Answer = tuple[float, float]  # The statistic and its p-value.


def patients() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "cluster": rng.integers(CLUSTERS, size=SAMPLES),
            "time": np.ceil(rng.exponential(1000, SAMPLES)),
            "event": (rng.random(SAMPLES) < 0.6).astype(int),
            "stage": rng.integers(LEVELS, size=SAMPLES),
            "age": rng.normal(60, 10, SAMPLES).round(),
        }
    )


def our_logrank(table: pd.DataFrame) -> Answer:
    found = logrank(table["cluster"], table["time"], table["event"], PERMUTATIONS, enough=None)
    return found.statistic, found.p_permutation


def our_chi_square(table: pd.DataFrame) -> Answer:
    found = chi_square(table["cluster"], table["stage"], PERMUTATIONS, enough=None)
    return found.statistic, found.p_permutation


def our_kruskal(table: pd.DataFrame) -> Answer:
    found = kruskal(table["cluster"], table["age"], PERMUTATIONS, enough=None)
    return found.statistic, found.p_permutation


def r_logrank(table: pd.DataFrame) -> Timed:
    with NamedTemporaryFile(suffix=".csv") as file:
        table.to_csv(file.name, index=False)
        statistic, p, seconds = run_peer("Rscript", "survdiff.R", file.name, R_PERMUTATIONS)
    return Timed((statistic, p), seconds * PERMUTATIONS / R_PERMUTATIONS)


def scipy_chi_square(table: pd.DataFrame) -> Answer:
    stage = table["stage"].to_numpy()
    expected = stats.contingency.expected_freq(pd.crosstab(table["cluster"], stage)).ravel()

    def statistic(labels: np.ndarray) -> np.ndarray:
        cells = labels * LEVELS + stage + np.arange(len(labels))[:, None] * len(expected)
        counts = np.bincount(cells.ravel(), minlength=len(labels) * len(expected))
        return ((counts.reshape(len(labels), -1) - expected) ** 2 / expected).sum(axis=1)

    return _scipy_test(table["cluster"].to_numpy(), statistic)


def scipy_kruskal(table: pd.DataFrame) -> Answer:
    """Ranked once, with group sums as one product: far faster than scipy.stats.kruskal inside."""
    ranks = stats.rankdata(table["age"])
    members = pd.get_dummies(table["cluster"]).to_numpy(float)

    def statistic(scores: np.ndarray) -> np.ndarray:
        return ((scores @ members) ** 2 / members.sum(axis=0)).sum(axis=1)

    return _scipy_test(stats.zscore(ranks, ddof=1), statistic)


def _scipy_test(values: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]) -> Answer:
    found = stats.permutation_test(
        (values,),
        lambda rows, axis: statistic(np.atleast_2d(rows)).reshape(rows.shape[:-1]),
        permutation_type="pairings",
        vectorized=True,
        n_resamples=PERMUTATIONS,
        batch=2000,
        alternative="greater",
        rng=0,
    )
    return found.statistic, found.pvalue


def agree(ours: Answer, theirs: Answer) -> bool:
    """The same statistic, and p-values within four standard errors of the shorter run."""
    error = (ours[1] * (1 - ours[1]) / R_PERMUTATIONS) ** 0.5
    return bool(np.isclose(ours[0], theirs[0]) and abs(ours[1] - theirs[1]) < 4 * error)


SCIPY = "scipy.stats.permutation_test"
CASES = [
    Case("Permutation log-rank", "R survdiff", 300, patients, our_logrank, r_logrank, agree),
    Case("Permutation chi-square", SCIPY, 5, patients, our_chi_square, scipy_chi_square, agree),
    Case("Permutation Kruskal-Wallis", SCIPY, 5, patients, our_kruskal, scipy_kruskal, agree),
]
