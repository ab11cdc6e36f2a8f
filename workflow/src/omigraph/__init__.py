"""Subtypes and few-label classification for cohorts measured in several ways."""

from importlib import import_module
from typing import Any

from omigraph.classify.methods import METHODS as CLASSIFIERS
from omigraph.subtype.methods import METHODS as SUBTYPERS

__version__ = "0.1.0"

# Loaded on first use: a workflow job should not pay for importing scikit-learn.
_HOMES = {
    "Dataset": "data.dataset",
    "InputError": "core.errors",
    "Preprocessor": "preprocessing.preprocessor",
    "cluster_stability": "subtype.stability",
    "Signature": "classify.signature.table",
    "cluster_tests": "statistics.association",
    "cox_models": "statistics.hazards",
    "cross_validate": "classify.validation.cross_validate",
    "external_validation": "classify.validation.external",
    "describe_groups": "statistics.meaning.description",
    "kaplan_meier": "statistics.curves",
    "level_tests": "statistics.levels",
    "pairwise_logrank": "statistics.association",
    "table_one": "statistics.table_one",
    "read_dataset": "pipeline.datasets",
    "shared_features": "preprocessing.second_cohort",
    "transfer_subtypes": "statistics.reproducibility",
    **{m.estimator: m.module.removeprefix("omigraph.") for m in CLASSIFIERS.values()},
    **{m.name: m.module.removeprefix("omigraph.") for m in SUBTYPERS.values()},
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'omigraph' has no attribute {name!r}")
    return getattr(import_module(f"omigraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
