"""Saved models, and their answers for samples that they have not seen."""

from omigraph.results.declaration import Tables

_ARRAYS = {"model": ".npz"}

CLASSIFIER = Tables("classify/{method}", _ARRAYS, model="For `gssl`, the [saved model](reuse.md)")
SUBTYPER = Tables(
    "subtype/{method}", _ARRAYS, model="With `new_samples` or on request, a [saved model](reuse.md)"
)
NEW_CLASSES = Tables("classify", predictions="Under `new_samples/`, the new samples' classes")
APPLIED = Tables("", predictions="With `model`, what it says of each sample")
