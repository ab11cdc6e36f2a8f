"""The tables about classifiers."""

from omigraph.results.declaration import Tables

_METHOD = "classify/{method}"

VALIDATION = Tables(
    _METHOD,
    predictions="`sample`, `predicted` and `confidence` for every unlabelled sample",
    cv_predictions="Every held-out prediction, by `repeat` and `fold`",
    scores="Held-out performance, with intervals",
    class_scores="The same by class",
    group_scores="The same by `group`, such as each held-out site",
    verdict="Whether the measurements are `informative`; the `design_only` score, and the `gain`",
    confusion="Held-out calls by true class",
    roc="ROC curves",
    calibration="Confidence against accuracy",
    view_weights="Each view's weight",
    doubts="Labels that the model contradicts with confidence",
    left_out="Samples that validation skips",
)
# What each of `classify.analyses` writes.
ANALYSED = {
    "view_ablation": Tables(_METHOD, view_ablation="The loss without each view"),
    "view_subsets": Tables(_METHOD, view_subsets="On request, scores of single views and pairs"),
    "graph_types": Tables(_METHOD, graph_types="On request, scores under both bandwidths"),
    "learning_curve": Tables(_METHOD, learning_curve="On request, scores with fewer labels"),
    "permutation": Tables(_METHOD, permutation="On request, scores on shuffled labels"),
    "regions": Tables(
        _METHOD,
        regions="On request, the groups of features by rank",
        region_models="The scores of the best of them together",
    ),
}
COMPARISON = Tables(
    "classify",
    comparisons="Paired tests against the first method",
    design="The validation that ran: its folds, what shared a fold, and what was adjusted for",
    stratification="For genotype views, whether the classes differ in ancestry",
    features="Each view's top features, with their selection frequency",
)
SIGNATURE, SUBTYPE_SIGNATURE = (
    Tables(
        folder,
        signature=f"{whose}, a [few features](signature.md) and their weights, which `model` takes",
        signature_curve="Its held-out accuracy, and that of other numbers of features",
    )
    for folder, whose in ((_METHOD, "For `gssl`"), ("subtype/{method}", "To assign subtypes"))
)
