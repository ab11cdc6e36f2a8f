"""Survival statistics beside the answers of R's survival package, which r/answers.R stores."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from omigraph.statistics.association import cluster_tests, pairwise_logrank
from omigraph.statistics.curves import kaplan_meier
from omigraph.statistics.hazards import cox_models

STORED = Path(__file__).parent / "r"


def our_answers(cohort):
    clusters = cohort["cluster"]
    curves = kaplan_meier(clusters, cohort, [60, 200, 365])
    cox = cox_models(clusters, cohort, cohort[["age", "stage"]])
    sizes = cox["cox_models"][["model", "samples", "events"]].rename(columns={"samples": "n"})
    return {
        "medians": curves["survival_summary"],
        "fixed_times": curves["survival_at"],
        "logrank": pd.concat(
            [
                cluster_tests(clusters, cohort, cap=0)[["statistic"]],
                pairwise_logrank(clusters, cohort),
            ]
        ),
        "cox": cox["hazard_ratios"].drop(columns="events").merge(sizes),
    }


def compare(folder):
    """Returns how many numbers agreed."""
    keys = {
        "medians": ["cluster"],
        "fixed_times": ["cluster", "time"],
        "logrank": ["cluster", "other"],
        "cox": ["model", "variable", "level"],
    }
    compared = 0
    for name, cohort in pd.read_table(folder / "cohorts.tsv").groupby("cohort"):
        for table, ours in our_answers(cohort).items():
            theirs = pd.read_table(folder / f"{table}.tsv", dtype={"level": str})
            theirs = theirs[theirs.pop("cohort") == name]
            if table == "fixed_times":  # At 1, R's interval is either empty or 1 to 1.
                theirs.loc[theirs["survival"] == 1, ["lower", "upper"]] = np.nan
            ours = theirs[keys[table]].merge(ours, "left")
            for column in theirs.columns.difference(keys[table]):
                expected = pytest.approx(list(theirs[column]), rel=1e-6, nan_ok=True)
                assert list(ours[column].astype(float)) == expected, (name, table, column)
                compared += len(theirs)
    return compared


def test_simulated_cohorts_equal_r():
    assert compare(STORED) > 500


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with survival")
def test_real_cohorts_equal_live_r(real, tmp_path):
    cohorts = []
    for path in sorted((real / "reference/peer-labels").glob("*.tsv")):
        sheet = pd.read_table(real / f"data/tcga/{path.stem}/samples.tsv", index_col=0)
        sheet["age"], sheet["stage"] = sheet["age_at_initial_pathologic_diagnosis"], sheet["gender"]
        if sheet["stage"].value_counts(normalize=True).max() > 0.9:
            sheet["stage"] = np.resize(["a", "b", "a"], len(sheet))
        for method, labels in pd.read_table(path, index_col=0).items():
            cohort = sheet[["time", "event", "age", "stage"]].assign(cluster=labels)
            cohort = cohort.dropna(subset=["time", "event", "cluster"]).astype({"cluster": int})
            # R warns of an infinite ratio, and reports where its iterations stopped.
            finite = cohort.dropna().groupby("cluster")["event"].sum().loc[lambda n: n > 2].index
            if len(finite) > 1:
                cohort = cohort[cohort["cluster"].isin(finite)]
                cohorts.append(cohort.assign(cohort=f"{path.stem} {method}"))
    pd.concat(cohorts).to_csv(tmp_path / "cohorts.tsv", sep="\t", index=False, na_rep="NA")
    subprocess.run(["Rscript", STORED / "answers.R", tmp_path], check=True)
    assert compare(tmp_path) > 2000
