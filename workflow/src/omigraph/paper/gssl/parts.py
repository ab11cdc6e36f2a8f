"""The two halves of the paper's results. Each writes its figures and gives its claims."""

from pathlib import Path

import pandas as pd

from omigraph.paper.claims import Claim, claims_table
from omigraph.paper.gssl import (
    degrees,
    integration,
    integration_claims,
    iris,
    multiview,
    regions,
    spirals,
)
from omigraph.paper.gssl.cohort import Cohort
from omigraph.plots.style import styled
from omigraph.statistics.association import ALPHA, cluster_tests


def on_toy_data(folder: Path, seed: int, reduced: bool) -> pd.DataFrame:
    """Figs. S1, 2 and 3, and Iris."""
    with styled():
        parts = [part.reproduce(folder, seed, reduced) for part in (iris, spirals, multiview)]
    return claims_table("GSSL", [claim for claims in parts for claim in claims])


def on_cohort(cohort: Cohort, folder: Path, seed: int, reduced: bool) -> pd.DataFrame:
    """Figs. S2, 4-7 and S3."""
    comparison = integration.compare(cohort, seed, reduced)
    with styled():
        integration.draw(comparison, cohort, folder)
        claims = [
            _age_and_sex(cohort, seed),
            *degrees.reproduce(cohort, folder, seed),
            *integration_claims.claims(comparison, cohort),
            *regions.reproduce(cohort, folder, seed),
        ]
    return claims_table("GSSL", claims)


def _age_and_sex(cohort: Cohort, seed: int) -> Claim:
    clinical = cohort.clinical.filter(regex=r"(?i)^(age|sex|gender)$")
    tests = cluster_tests(cohort.labels.dropna(), None, clinical, seed=seed)
    p = tests.set_index("variable")["p_permutation"].dropna()
    claim = Claim(
        "Patients and controls differ in neither age nor sex",
        "age p = 0.2972, sex p = 0.0959",
        ", ".join(f"{name} p = {value:.2g}" for name, value in p.items()),
        cohort.data,
        bool((p >= ALPHA).all()) if len(p) == 2 else None,
        rule="both permutation p-values are at least 0.05; `clinical` must list age and sex",
    )
    return cohort.about_schizophrenia(claim)
