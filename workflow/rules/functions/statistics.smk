STATISTICS = config["statistics"]
CURVE_TABLES = ("tests", "survival_curves", "at_risk", "survival_summary")
TEST_TABLES = (*CURVE_TABLES, "hazard_ratios", "enrichment", "agreement")
MEANING_TABLES = ("markers", "marker_means", "confounding", "single_view_tests")
RISK_TABLES = (*CURVE_TABLES, "groups", "concordance")
SUBTYPED = [dataset for dataset in ANALYSED if "subtype" in DATASETS[dataset]["tasks"]]


def statistics_targets(dataset):
    tasks = DATASETS[dataset]["tasks"]
    tables = [f"{dataset}/qc/{name}" for name in ("map", "associations") if tasks]
    tables += [f"{dataset}/risk/{name}" for name in RISK_TABLES if "risk" in tasks]
    for method in SUBTYPE["methods"] if "subtype" in tasks else []:
        tables += [f"{dataset}/subtype/{method}/{name}" for name in MEANING_TABLES]
        tables += [f"{c}/subtype/{method}/{name}" for c in cohorts(dataset) for name in TEST_TABLES]
    return [f"results/{table}.tsv" for table in tables]


def variable_roles(wildcards):
    """A param: the sheet's columns by what they are for."""
    dataset = DATASETS[dataset_of(wildcards)]
    label = [dataset["label"]] if dataset.get("label") else []
    return {
        "label": label,
        "known": list(dict.fromkeys([*dataset["known_labels"], *label])),
        "clinical": list(dataset["clinical"]),
        "adjust_for": (dataset.get("survival") or {}).get("adjust_for", []),
        "regressed": list(regressed(dataset)),
    }
