"""One row per dataset and subtyping method, from their result tables."""

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.core.storage import read_table

COLUMNS = [
    "dataset", "method", "structure", "samples", "k", "smallest_cluster", "survival_p",
    "survival_reached", "survival_p_asymptotic", "enriched", "tested", "enriched_variables",
    "known_label", "ami", "stability", "confounded_by", "seconds",
]  # fmt: skip


def subtype_summary(results: Path, datasets: list[str], methods: list[str]) -> pd.DataFrame:
    """`ami` is against the first known label that has one."""
    rows = []
    for dataset, method in product(datasets, methods):
        folder = results / dataset / "subtype"
        row = method_summary(partial(_table, folder / method))
        rows.append(
            {**row, "dataset": dataset, "structure": _table(folder, "structure").at[0, "verdict"]}
        )
    return pd.DataFrame(rows, columns=COLUMNS).astype({"survival_reached": "Int64"})


def _table(folder: Path, name: str) -> pd.DataFrame:
    return read_table(folder / f"{name}.tsv")


def method_summary(table: Callable[[str], pd.DataFrame]) -> dict[str, Any]:
    """The row of one method, whose result tables `table` gives by name."""
    run, tests, agreement, confounding = map(table, ("run", "tests", "agreement", "confounding"))
    row = run.iloc[0].to_dict()
    for test in tests[tests["test"] == "logrank"].itertuples():
        row.update(survival_p=test.p_permutation, survival_reached=test.reached)
        row["survival_p_asymptotic"] = test.p_asymptotic
    clinical = tests[tests["test"] != "logrank"].dropna(subset="p_adjusted")
    enriched = clinical.loc[clinical["significant"].astype(bool), "variable"]
    row.update(enriched=len(enriched), tested=len(clinical), enriched_variables=", ".join(enriched))
    for known in agreement.dropna(subset="ami").head(1).itertuples():
        row.update(known_label=known.variable, ami=known.ami)
    row["confounded_by"] = ", ".join(
        confounding.loc[confounding["flagged"].astype(bool), "variable"]
    )
    return row
