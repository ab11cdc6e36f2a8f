"""The result tables that set a cohort's groups against its sheet."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from omigraph.core.storage import read_table
from omigraph.reading.annotations import survival, variables
from omigraph.statistics.association import (
    COLUMNS,
    SIDE_PERMUTATIONS,
    cluster_tests,
    pairwise_logrank,
)
from omigraph.statistics.curves import kaplan_meier, level_curves
from omigraph.statistics.enrichment import agreement, enrichment
from omigraph.statistics.hazards import cox_models
from omigraph.statistics.levels import level_tests
from omigraph.statistics.table_one import table_one


@dataclass(frozen=True)
class Roles:
    """The sheet's columns by what they are for, and the fixed `times` of survival in its `unit`.

    `copies` are the samples that duplicate another.
    """

    label: str | None = None
    group: str | None = None
    known: tuple[str, ...] = ()
    clinical: tuple[str, ...] = ()
    regressed: tuple[str, ...] = ()
    adjust_for: tuple[str, ...] = ()
    endpoints: tuple[str, ...] = ()
    times: tuple[float, ...] = ()
    unit: str | None = None
    copies: tuple[str, ...] = ()


def load_clusters(path: str) -> pd.Series:
    """The cluster of each sample that has one."""
    return read_table(path).set_index("sample")["cluster"].dropna().astype(int)


def repeats(sheet: pd.DataFrame, roles: Roles, samples: pd.Index) -> pd.Index:
    """Those of `samples` that stand for a patient again, and so are no further evidence.

    Besides the copies, these are each `group`'s further samples, if the groups are patients: most
    of those with several survival times have only the same one, unlike sites or matched pairs.
    """
    outcome, copies = survival(sheet), samples.intersection(roles.copies)
    if outcome is None or roles.group not in sheet:
        return copies
    known = outcome.assign(group=sheet[roles.group]).reindex(samples.difference(copies))
    followed = known.dropna()
    several = followed[followed["group"].duplicated(keep=False)]
    alike = several.drop_duplicates()["group"].value_counts() == 1
    if len(alike) and alike.mean() <= 0.5:
        return copies
    groups = known.sort_values("time", key=pd.isna, kind="stable")["group"].dropna()
    return copies.union(groups.index[groups.duplicated()])


def evaluate(
    clusters: pd.Series,
    sheet: pd.DataFrame,
    roles: Roles,
    cap: int | None,
    seed: int,
    names: Mapping[int, str] | None = None,
) -> dict[str, pd.DataFrame]:
    """Tests, survival, Table 1, enrichment, and agreement with known labels.

    A further endpoint's tables are named `endpoints/<name>/<table>`. All but the agreement count a
    patient once; `repeats` in `tests` says how many samples that leaves out.
    """
    everyone, clusters = clusters, clusters.drop(repeats(sheet, roles, clusters.index))
    clinical, known = variables(sheet, roles.clinical), variables(sheet, roles.known)

    def against(
        outcome: pd.DataFrame | None, others: pd.DataFrame | None
    ) -> dict[str, pd.DataFrame]:
        return {
            "tests": cluster_tests(clusters, outcome, others, cap, seed).assign(
                repeats=len(everyone) - len(clusters)
            ),
            **kaplan_meier(clusters, outcome, roles.times, roles.unit),
            **cox_models(clusters, outcome, variables(sheet, roles.adjust_for), seed),
            "pairwise_survival": pairwise_logrank(clusters, outcome, seed),
        }

    tables = against(survival(sheet), clinical)
    for endpoint in roles.endpoints:
        own = against(survival(sheet, endpoint), None)
        own["tests"]["variable"] = endpoint
        tables |= {f"endpoints/{endpoint}/{name}": table for name, table in own.items()}
    others = known.drop(columns=clinical.columns, errors="ignore")
    parts = enrichment(clusters, clinical, "clinical"), enrichment(clusters, others, "known label")
    return tables | {
        "table1": characteristics(clusters, sheet, roles, tables["tests"], names),
        "enrichment": pd.concat([part for part in parts if len(part)] or parts, ignore_index=True),
        "agreement": agreement(everyone, known),
    }


def evaluate_levels(
    levels: pd.DataFrame, sheet: pd.DataFrame, roles: Roles, seed: int
) -> dict[str, pd.DataFrame]:
    """The tests and the survival curves of every level of a tree."""
    clinical = variables(sheet, roles.clinical)
    levels = levels.drop(repeats(sheet, roles, levels.index))
    return {
        "level_tests": level_tests(levels, survival(sheet), clinical, seed=seed),
        "level_curves": level_curves(levels, survival(sheet)),
    }


def characteristics(
    groups: pd.Series,
    sheet: pd.DataFrame,
    roles: Roles,
    tests: pd.DataFrame,
    names: Mapping[int, str] | None = None,
) -> pd.DataFrame:
    """Table 1 of the clinical variables, the covariates and the known labels."""
    columns = (*roles.clinical, *roles.adjust_for, *roles.regressed, *roles.known)
    own = groups.name if groups.name == roles.label else None
    return table_one(groups, variables(sheet, (c for c in columns if c != own)), tests, names)


def single_view_tests(
    single_views: pd.DataFrame, sheet: pd.DataFrame, roles: Roles, seed: int
) -> pd.DataFrame:
    """The tests of each view's own clusters."""
    against = survival(sheet), variables(sheet, roles.clinical), SIDE_PERMUTATIONS, seed
    tables = [
        cluster_tests(rows["cluster"].drop(repeats(sheet, roles, rows.index)), *against).assign(
            view=view
        )
        for view, rows in single_views.set_index("sample").groupby("view")
    ]
    columns = ["view", *COLUMNS]
    return pd.concat(tables)[columns] if tables else pd.DataFrame(columns=columns)


def label_associations(sheet: pd.DataFrame, roles: Roles, seed: int) -> pd.DataFrame:
    """Whether the label's classes differ in the clinical and the removed variables."""
    if roles.label is None:
        return pd.DataFrame(columns=COLUMNS)
    names = [name for name in (*roles.regressed, *roles.clinical) if name != roles.label]
    classes = sheet[roles.label].drop(list(roles.copies), errors="ignore")
    return cluster_tests(classes, None, variables(sheet, names), SIDE_PERMUTATIONS, seed)
