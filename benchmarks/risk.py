"""Out-of-fold concordance of the risk score on the TCGA cohorts, with real and shuffled survival.

python -m benchmarks.risk DATA
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.cohorts import CLINICAL, TCGA, prepared_views, sample_table
from omigraph.core.randomness import generator
from omigraph.statistics.risk.groups import risk_tables

SHUFFLES = 5


def risk_concordance(data: Path, in_full: bool = False) -> pd.DataFrame:
    """A row per cohort; `shuffled` is a mean. `in_full` adds the p-value and the Cox models."""
    rows = []
    for name in TCGA:
        views, table = prepared_views(data, name), sample_table(data, name)
        survival = table[["time", "event"]].dropna()
        numbers = table.select_dtypes("number").columns
        clinical = table.astype(dict.fromkeys(numbers, float)).filter(CLINICAL)
        real = risk_tables(views, survival, *((clinical,) if in_full else (None, 0)))["concordance"]
        shuffled = []
        for number in range(SHUFFLES):
            mixed = survival.sample(frac=1, random_state=generator(0, "shuffle", name, number))
            found = risk_tables(views, mixed.set_axis(survival.index), permutations=0)
            shuffled.append(found["concordance"].at[0, "concordance"])
        row = {"cohort": name, **real.set_index("model")["concordance"]}
        rows.append({**row, "p": real.at[0, "p_permutation"], "shuffled": sum(shuffled) / SHUFFLES})
    return pd.DataFrame(rows).rename(columns={"views": "concordance"})


if __name__ == "__main__":
    result = risk_concordance(Path(sys.argv[1]), in_full=True).set_index("cohort")
    result.loc["mean"] = result.drop(columns="p").mean()
    print(result.round(3).to_string())
