"""Setting subtypes against outcomes, variables and features, and learning risk groups."""

import pandas as pd

from omigraph.core.storage import read_table
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet, survival, variables
from omigraph.reading.sheet import candidate_confounders
from omigraph.statistics import evaluation
from omigraph.statistics.confounding import confounding
from omigraph.statistics.evaluation import Roles, load_clusters
from omigraph.statistics.markers import markers
from omigraph.statistics.sample_map import sample_map

Results = dict[str, pd.DataFrame]


def describe_samples(views: list[str], sheet: str, roles: Roles, seed: int) -> Results:
    associations = evaluation.label_associations(load_sheet(sheet), roles, seed)
    return {"map": sample_map(load_views(views)), "associations": associations}


def evaluate_subtypes(
    clusters: str, sheet: str, roles: Roles, cap: int | None, seed: int
) -> Results:
    return evaluation.evaluate(load_clusters(clusters), load_sheet(sheet), roles, cap, seed)


def describe_subtypes(
    views: list[str],
    sheet: str,
    clusters: str,
    single_views: str,
    roles: Roles,
    cap: int | None,
    n_markers: int,
    seed: int,
) -> Results:
    found, table, prepared = load_clusters(clusters), load_sheet(sheet), load_views(views)
    kinds = candidate_confounders(table.columns, roles["regressed"])
    alone = read_table(single_views)
    return {
        **evaluation.evaluate(found, table, roles, cap, seed),
        **markers(found, prepared, n_markers),
        "confounding": confounding(found, table, kinds, prepared, seed),
        "single_view_tests": evaluation.single_view_tests(alone, table, roles, seed),
    }


def risk(views: list[str], sheet: str, roles: Roles, permutations: int, seed: int) -> Results:
    from omigraph.statistics.risk.groups import risk_tables  # slow to import

    table = load_sheet(sheet)
    clinical = variables(table, roles["adjust_for"] or roles["clinical"])
    return risk_tables(load_views(views), survival(table), clinical, permutations, seed)
