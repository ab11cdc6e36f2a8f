"""One row per dataset and subtyping method, from their result tables."""

from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.storage import read_table

COLUMNS = [
    "dataset", "method", "structure", "samples", "k", "smallest_cluster", "survival_p",
    "survival_reached", "survival_p_asymptotic", "enriched", "tested", "enriched_variables",
    "known_label", "ami", "stability", "confounded_by", "seconds",
]  # fmt: skip


def subtype_summary(results: Path, datasets: list[str], methods: list[str]) -> pd.DataFrame:
    """`ami` is against the first known label that has one."""
    rows = [
        {"dataset": dataset, **_row(results / dataset / "subtype" / method)}
        for dataset in datasets
        for method in methods
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"survival_reached": "Int64"})


def _row(folder: Path) -> dict[str, Any]:
    run, tests, agreement, confounding = (
        read_table(folder / f"{name}.tsv") for name in ("run", "tests", "agreement", "confounding")
    )
    row = run.iloc[0].to_dict()
    row["structure"] = read_table(folder.parent / "structure.tsv").at[0, "verdict"]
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
