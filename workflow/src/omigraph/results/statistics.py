"""The tables that set groups of samples against outcomes, variables and features."""

from omigraph.results.declaration import Tables

_CURVES = {
    "tests": "Survival and each clinical variable: asymptotic, permutation and adjusted p. If "
    "`reached` is 0, the permutation p is an upper bound",
    "survival_curves": "Kaplan-Meier curves",
    "at_risk": "Numbers at risk",
    "survival_at": "Survival at fixed times; `lead` marks the time to quote",
    "survival_summary": "Events and median survival; a `thin` median rests on under ten patients",
}
_SURVIVAL = _CURVES | {
    "hazard_ratios": "Cox models, unadjusted and adjusted, with a check of proportional hazards",
    "cox_models": "Each Cox model's samples and events, and whether its loss follows the clusters",
    "pairwise_survival": "The log-rank test of each pair of clusters",
}
_TABLE_ONE = "Table 1: n (%) and medians of the clinical variables in each group"
# By what a dataset must have for them to be written.
_MEANING = {
    "": {
        "markers": "Each feature in each group against the rest, in the view's own units. The p "
        "is `descriptive` if that view made the groups",
        "marker_means": "The first markers' mean z-scores by group",
        "marker_values": "The marker heat map's data, by sample",
        "mutations": "How often each group has each mutation, gain or loss, with Fisher's test",
        "burden": "The number of altered features per sample, by group",
        "oncoprint": "The oncoprint's data, by sample",
        "variants": "Each SNP's position, allele, effect and clump",
    },
    "gene sets": {
        "pathways": "With `gene_sets`, each set in each group: signed `score` and FDR",
        "pathway_scores": "Each sample's score for each gene set",
        "gene_set_matches": "How many sets and genes matched the view",
    },
    "images": {
        "brain_regions": "With brain images, each region's effect and rank in each group",
        "brain_maps": "The NIfTI files in the dataset's `maps/`, and what each holds",
    },
}

SAMPLES = Tables(
    "qc",
    associations="The label against each clinical and regressed-out variable",
    map="Each sample's first two principal components",
)
# Each further endpoint has these again, in the method's folder `endpoints/<name>`.
SURVIVAL = Tables("subtype/{method}", **_SURVIVAL)
VARIABLES = Tables(
    "subtype/{method}",
    table1=_TABLE_ONE,
    enrichment="Each level or variable by cluster",
    agreement="Agreement with known labels",
)
LEVEL_TESTS = Tables(
    "subtype/{method}",
    level_tests="Each level of the tree against survival and each clinical variable. `p_adjusted` "
    "allows for looking at all levels, and `p_any_level` is the one p of the whole tree",
    level_curves="Each level's Kaplan-Meier curves",
)
CHECKS = Tables(
    "subtype/{method}",
    profiles="Each subtype in one row: size, outcome, closest class, pathways, mutations, markers",
    confounding="Flags clusters that mainly follow sex, batch or which views a sample has",
    single_view_tests="The tests of each view's own clusters",
)
MEANING = {need: Tables("subtype/{method}", **tables) for need, tables in _MEANING.items()}
CLASS_TABLE = Tables("classify", table1=_TABLE_ONE)
CLASS_MEANING = {need: Tables("classify", **tables) for need, tables in _MEANING.items()}
RISK = Tables(
    "risk",
    groups="With the task `risk`, each patient's group and memberships",
    concordance="The held-out concordance of the views, and of the `variables` of each other "
    "model. `informative` is true if the views predict beyond the design",
    **_CURVES,
)
