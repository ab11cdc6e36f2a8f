"""The tables that set groups of samples against outcomes, variables and features."""

from omigraph.results.declaration import Tables

_SURVIVAL = {
    "tests": "Survival and each clinical variable: asymptotic, permutation and adjusted p. If "
    "`reached` is 0, the permutation p is an upper bound",
    "survival_curves": "Kaplan-Meier curves",
    "at_risk": "Numbers at risk",
    "survival_at": "Survival at fixed times",
    "survival_summary": "Events and median survival",
}

SAMPLES = Tables(
    "qc",
    associations="The label against each clinical and regressed-out variable",
    map="Each sample's first two principal components",
)
TESTS = Tables(
    "subtype/{method}",
    **_SURVIVAL,
    hazard_ratios="Cox models, unadjusted and adjusted, with a check of proportional hazards",
    cox_models="Each Cox model's samples and events",
    enrichment="Each level or variable by cluster",
    agreement="Agreement with known labels",
)
MEANING = Tables(
    "subtype/{method}",
    markers="Marker features per cluster and view; descriptive",
    marker_means="The markers' means by cluster",
    confounding="Flags clusters that mainly follow sex, batch or which views a sample has",
    single_view_tests="The tests of each view's own clusters",
)
RISK = Tables(
    "risk",
    groups="With the task `risk`, each patient's group and memberships",
    concordance="The held-out concordance",
    **_SURVIVAL,
)
