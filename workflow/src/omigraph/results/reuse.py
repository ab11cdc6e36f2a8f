"""Saved models, and their answers for samples that they have not seen."""

from omigraph.results.declaration import Tables

_ARRAYS = {"model": ".npz"}

CLASSIFIER = Tables("classify/{method}", _ARRAYS, model="For `gssl`, the [saved model](reuse.md)")
SUBTYPER = Tables(
    "subtype/{method}", _ARRAYS, model="With `new_samples` or on request, a [saved model](reuse.md)"
)
APPLIED = Tables("", predictions="With `model`, what it says of each sample")

OVERLAP = Tables(
    "qc",
    {"comparison": ".txt"},
    overlap="Under `new_samples/`, each view's shared features, and its scale in both cohorts",
    columns="Under `new_samples/`, whether each column that the config names is `present`",
    comparison="Under `new_samples/`, what `check` prints of the two",
)
NEW_CLASSES = Tables(
    "classify",
    predictions="Under `new_samples/`, the new samples' classes",
    **dict.fromkeys(
        ("scores", "class_scores", "group_scores", "confusion", "roc", "calibration"),
        "Under `new_samples/`, as for a method, against the second cohort's own labels",
    ),
)
REPRODUCIBILITY = Tables(
    "subtype/{method}",
    reproducibility="Under `new_samples/`, the evidence that each subtype exists there too",
)
