"""Every subtyping method on the ten TCGA cohorts, and the default on simulated ones.

python -m benchmarks.subtyping DATA REFERENCE [--only PART ...] [--methods METHOD ...]
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import subtyping_simulated as simulated
from benchmarks.cohorts import CLINICAL, TCGA, prepared_views, sample_table
from benchmarks.peer_labels import agreement
from benchmarks.risk import risk_concordance
from benchmarks.subtyping_known import CONFIRMING, known_classes
from benchmarks.subtyping_sensitivity import sensitivity
from omigraph.core.parallel import threads
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.association import cluster_tests
from omigraph.subtype.agreement import adjusted_mutual_information, adjusted_rand
from omigraph.subtype.methods import METHODS
from omigraph.subtype.settings import SubtypeSettings

SUBSAMPLES = 10
SHARE = 0.8
MASKS = 5


def clusters(method: str, views: Sequence[Prepared]) -> pd.Series:
    found = SubtypeSettings().subtyper(method).cluster(views)
    return pd.Series(found.labels, found.samples)


def known_agreement(found: pd.Series, known: pd.Series) -> float:
    known = known.reindex(found.index).dropna()
    return adjusted_mutual_information(found[known.index].to_numpy(), known.to_numpy(str))


def subsamples(cohort: str, samples: pd.Index, seed: int) -> Iterator[pd.Index]:
    for number in range(SUBSAMPLES):
        order = generator(seed, "benchmark", cohort, number).permutation(len(samples))
        yield samples[order[: round(SHARE * len(samples))]]


def measures(found: pd.Series, whole: pd.Series, table: pd.DataFrame, known: str) -> dict[str, Any]:
    """How one subsample's clusters go with outcomes, known subtypes and the whole cohort's."""
    clinical = table.filter(CLINICAL).replace(r"^([TNM]|Stage )X$", np.nan, regex=True)
    clinical = clinical.astype(dict.fromkeys(clinical.select_dtypes("number"), float))
    survival = cluster_tests(found, table[["time", "event"]])
    # 10,000 permutations settle a threshold of 0.05 / 6.
    enriched = cluster_tests(found, clinical=clinical, cap=10_000)["significant"]
    smallest = found.value_counts().min()
    return {
        "survival": -np.log10(survival.at[0, "p_permutation"]),
        "enriched": enriched.sum(),
        "ami": known_agreement(found, table[known]),
        "stability": adjusted_rand(found.to_numpy(), whole[found.index].to_numpy()),
        "k": found.max(),
        "tiny": smallest < max(5, 0.02 * len(found)),
    }


def comparison(data: Path, methods: Sequence[str], seed: int) -> pd.DataFrame:
    """Means over the subsamples, by method and cohort. Each subsample is prepared anew."""
    rows = []
    for cohort, (*_, known) in TCGA.items():
        table, views = sample_table(data, cohort), prepared_views(data, cohort)
        whole = {method: clusters(method, views) for method in methods}
        for samples in subsamples(cohort, table.index.sort_values(), seed):
            views = prepared_views(data, cohort, samples)
            for method in methods:
                started = time.perf_counter()
                found = clusters(method, views)
                row = {"method": method, "cohort": cohort, "seconds": time.perf_counter() - started}
                rows.append(row | measures(found, whole[method], table, known))
    return pd.DataFrame(rows).groupby(["method", "cohort"], sort=False).mean()


def with_overall(by_cohort: pd.DataFrame) -> pd.DataFrame:
    """Adds rows by half and for all: sums of seconds, survival and enrichment, else means."""
    how = dict.fromkeys(by_cohort, "mean") | dict.fromkeys(
        ("seconds", "survival", "enriched"), "sum"
    )
    cohorts = by_cohort.index.get_level_values("cohort")
    confirming = cohorts.isin(CONFIRMING)
    parts = {
        "design": by_cohort[~confirming],
        "confirming": by_cohort[confirming],
        "all": by_cohort,
    }
    overall = {name: part.groupby("method", sort=False).agg(how) for name, part in parts.items()}
    return pd.concat([by_cohort, pd.concat(overall).swaplevel()])


def partial_views(data: Path, seed: int) -> pd.DataFrame:
    """BIC against PAM50: whole, and with half of the patients keeping one view at random."""
    views, known = prepared_views(data, "BIC"), sample_table(data, "BIC")["pam50"]
    samples, cases = views[0].samples, {"whole": views}
    for number in range(MASKS):
        rng = generator(seed, "mask", number)
        whole = rng.permutation(len(samples)) % 2 == 0
        kept = rng.integers(len(views), size=len(samples))
        cases[f"mask {number + 1}"] = [
            view.only(samples[whole | (kept == place)]) for place, view in enumerate(views)
        ]
    rows = []
    for method in ("fhclust", "nemo"):
        for case, some in cases.items():
            found = clusters(method, some)
            sizes = found.value_counts()
            ami = known_agreement(found, known)
            rows.append((method, case, len(found), len(sizes), sizes.min(), ami))
    return pd.DataFrame(rows, columns=["method", "case", "samples", "k", "smallest", "ami"])


def assignment(data: Path) -> pd.DataFrame:
    from benchmarks.assignment_agreement import assignment_agreement

    return pd.DataFrame({"ari": assignment_agreement(data)}).describe()


def main() -> None:
    """Print a table for each part."""
    parts: dict[str, Callable[[], pd.DataFrame]] = {
        "peers": lambda: agreement(given.data, given.reference),
        "recovery": lambda: simulated.recovery(given.methods, given.seed),
        "cohorts": lambda: with_overall(comparison(given.data, given.methods, given.seed)),
        "known": lambda: known_classes(given.data, given.seed),
        "sensitivity": lambda: sensitivity(given.data, given.seed),
        "gaps": lambda: simulated.false_gaps(given.seed),
        "truth": lambda: simulated.truth_found(given.seed),
        "partial": lambda: partial_views(given.data, given.seed),
        "assignment": lambda: assignment(given.data),
        "risk": lambda: risk_concordance(given.data).set_index("cohort").describe(),
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds tcga/")
    parser.add_argument("reference", type=Path, help="the folder that holds peer-labels/")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--seed", type=int, default=200, help="under 100, draws guided the design")
    parser.add_argument("--cores", type=int, default=2)
    given = parser.parse_args()
    for part in given.only:
        with threads(given.cores):
            print(f"# {part}\n{parts[part]().round(3).to_string()}\n", flush=True)


if __name__ == "__main__":
    main()
