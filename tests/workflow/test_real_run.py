"""The breast cancer cohort of TCGA, from a config outside the checkout, with default settings."""

import pandas as pd
from benchmarks.cohorts import dataset_config, sample_table
from sklearn.metrics import adjusted_mutual_info_score, balanced_accuracy_score


def test_breast_cancer(real, workflow):
    dataset = {**dataset_config(real / "data", "BIC"), "label": "pam50"}
    workflow.run({"datasets": {"BIC": dataset}})
    pam50 = sample_table(real / "data", "BIC")["pam50"].dropna()

    def read(path):
        return pd.read_csv(workflow.results / "BIC" / path, sep="\t").set_index("sample")

    clusters = read("subtype/fhclust/clusters.tsv")["cluster"]
    assert len(clusters) == 617
    assert clusters.value_counts(normalize=True).min() >= 0.02
    assert adjusted_mutual_info_score(pam50, clusters[pam50.index]) >= 0.35

    held_out = read("classify/gssl/cv_predictions.tsv")
    assert held_out["label"].nunique() == 5
    assert balanced_accuracy_score(pam50[held_out.index], held_out["predicted"]) >= 0.78
    unlabelled = set(clusters.index) - set(pam50.index)
    assert len(unlabelled) == 238
    assert set(read("classify/gssl/predictions.tsv").index) == unlabelled
    assert "pam50" in (workflow.results / "report.html").read_text()
