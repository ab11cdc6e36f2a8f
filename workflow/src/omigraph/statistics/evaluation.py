"""The result tables that set a cohort's groups against its sheet.

`roles` lists the sheet's columns by use: `label`, `known`, `clinical`, `adjust_for`, `regressed`.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from omigraph.core.storage import read_table
from omigraph.reading.annotations import survival, variables
from omigraph.statistics.association import COLUMNS, SIDE_PERMUTATIONS, cluster_tests
from omigraph.statistics.curves import kaplan_meier
from omigraph.statistics.enrichment import agreement, enrichment
from omigraph.statistics.hazards import cox_models

Roles = Mapping[str, Sequence[str]]


def load_clusters(path: str) -> pd.Series:
    """The cluster of each sample that has one."""
    return read_table(path).set_index("sample")["cluster"].dropna().astype(int)


def evaluate(
    clusters: pd.Series, sheet: pd.DataFrame, roles: Roles, cap: int | None, seed: int
) -> dict[str, pd.DataFrame]:
    """Tests, survival curves, hazard ratios, enrichment, and agreement with known labels."""
    outcome, clinical = survival(sheet), variables(sheet, roles["clinical"])
    known = variables(sheet, roles["known"])
    others = known.drop(columns=clinical.columns, errors="ignore")
    parts = [
        enrichment(clusters, clinical, "clinical"),
        enrichment(clusters, others, "known label"),
    ]
    return {
        "tests": cluster_tests(clusters, outcome, clinical, cap, seed),
        **kaplan_meier(clusters, outcome),
        **cox_models(clusters, outcome, variables(sheet, roles["adjust_for"]), seed),
        "enrichment": pd.concat([part for part in parts if len(part)] or parts),
        "agreement": agreement(clusters, known),
    }


def single_view_tests(
    single_views: pd.DataFrame, sheet: pd.DataFrame, roles: Roles, seed: int
) -> pd.DataFrame:
    """The tests of each view's own clusters."""
    against = survival(sheet), variables(sheet, roles["clinical"]), SIDE_PERMUTATIONS, seed
    tables = [
        cluster_tests(rows.set_index("sample")["cluster"], *against).assign(view=view)
        for view, rows in single_views.groupby("view")
    ]
    columns = ["view", *COLUMNS]
    return pd.concat(tables)[columns] if tables else pd.DataFrame(columns=columns)


def label_associations(sheet: pd.DataFrame, roles: Roles, seed: int) -> pd.DataFrame:
    """Whether the label's classes differ in the clinical and the removed variables."""
    for label in roles["label"]:
        names = [name for name in (*roles["regressed"], *roles["clinical"]) if name != label]
        classes, others = sheet[label].dropna(), variables(sheet, names)
        return cluster_tests(classes, None, others, SIDE_PERMUTATIONS, seed)
    return pd.DataFrame(columns=COLUMNS)
