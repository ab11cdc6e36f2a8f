"""Figures drawn from the result tables. Each function returns a matplotlib Figure."""

from omigraph.core.exports import lazy_exports

_HOMES = {
    "brain_maps": "brain",
    "calibration_curve": "classification",
    "consensus_map": "consensus",
    "criterion_curve": "samples",
    "learning_curve": "classification",
    "manhattan": "variants",
    "marker_heatmap": "heatmap",
    "oncoprint": "alterations",
    "pathway_map": "pathways",
    "roc_curves": "classification",
    "sample_map": "samples",
    "save": "style",
    "shuffled_scores": "classification",
    "subtype_tree": "tree",
    "survival_curves": "survival",
}
__all__ = list(_HOMES)
__getattr__, __dir__ = lazy_exports(__name__, _HOMES)
