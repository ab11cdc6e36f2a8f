"""Subtypes and few-label classification for cohorts measured in several ways."""

from omigraph.classify.methods import METHODS as CLASSIFIERS
from omigraph.core.exports import lazy_exports
from omigraph.subtype.methods import METHODS as SUBTYPERS

__version__ = "0.1.0"

# Loaded on first use: a workflow job should not pay for importing scikit-learn.
_HOMES = {
    "Dataset": "data.dataset",
    "InputError": "core.errors",
    "Preprocessor": "preprocessing.preprocessor",
    "Signature": "classify.signature.table",
    "cluster_stability": "subtype.stability",
    "cluster_tests": "statistics.association",
    "cox_models": "statistics.hazards",
    "cross_validate": "classify.validation.cross_validate",
    "describe_groups": "statistics.meaning.description",
    "external_validation": "classify.validation.external",
    "kaplan_meier": "statistics.curves",
    "level_tests": "statistics.levels",
    "pairwise_logrank": "statistics.association",
    "read_dataset": "pipeline.datasets",
    "shared_features": "preprocessing.second_cohort",
    "survival": "reading.annotations",
    "table_one": "statistics.table_one",
    "transfer_subtypes": "statistics.reproducibility",
    **{m.estimator: m.module.removeprefix("omigraph.") for m in CLASSIFIERS.values()},
    **{m.name: m.module.removeprefix("omigraph.") for m in SUBTYPERS.values()},
}
__all__ = list(_HOMES)
__getattr__, __dir__ = lazy_exports(__name__, _HOMES)
