"""The paper's benchmark on one cohort: every method, on all views and on each alone."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.parallel import progress
from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.association import ALPHA, cluster_tests
from omigraph.subtype.published.gini import gini_filter
from omigraph.subtype.settings import SubtypeSettings

PUBLISHED = ("fhclust_paper", "fhclust_authors")


def compare(
    views: Sequence[Prepared],
    survival: pd.DataFrame,
    clinical: pd.DataFrame,
    methods: Sequence[str],
    permutations: int | None,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per method and `view` (empty for all together), and a row of counts per view.

    Every method runs at its defaults, on the patients who have every view. The published forms of
    FH-Clust see only the features that pass the Gini filter.
    """
    views = SubtypeSettings().subtyper(PUBLISHED[0]).start(views).views
    filtered = [gini_filter(view, seed) for view in views]
    rows = []
    for method in progress(methods, len(methods), "methods"):
        given = filtered if method in PUBLISHED else views
        # The single views go first, so that the time for all holds no import or compilation.
        for name, chosen in [*((view.name, [view]) for view in given), (None, given)]:
            started = time.process_time()
            found = SubtypeSettings().subtyper(method, seed).partition(chosen)
            seconds = time.process_time() - started
            clusters = pd.Series(found.labels, found.samples)
            tests = cluster_tests(clusters, survival, clinical, permutations, seed)
            rows.append(
                {"method": method, "view": name, **_scores(clusters, tests), "seconds": seconds}
            )
    counts = [
        (view.name, len(view.samples), len(view.features), len(kept.features))
        for view, kept in zip(views, filtered, strict=True)
    ]
    return pd.DataFrame(rows), pd.DataFrame(
        counts, columns=["view", "patients", "prepared", "after_gini"]
    )


def _scores(clusters: pd.Series, tests: pd.DataFrame) -> Mapping[str, Any]:
    """`survival` is -log10 p, or 0 if not testable. `_chi2` marks the paper's approximation."""
    sizes = clusters.value_counts()
    logrank, clinical = tests.iloc[0], tests.iloc[1:]
    p = logrank[["p_permutation", "p_asymptotic"]].astype(float).fillna(1)
    survival, survival_chi2 = np.abs(np.log10(p.clip(lower=np.finfo(float).tiny)))
    asymptotic = clinical["p_asymptotic"].dropna()
    return {
        "k": len(sizes),
        "smallest_cluster": sizes.min(),
        "largest_share": sizes.max() / len(clusters),
        "survival": survival,
        "survival_chi2": survival_chi2,
        "significant": int(p["p_permutation"] <= ALPHA),
        "significant_chi2": int(p["p_asymptotic"] <= ALPHA),
        "enriched": clinical["significant"].sum(),
        "enriched_chi2": (asymptotic * len(asymptotic) < ALPHA).sum(),
        "tested": len(asymptotic),
    }
