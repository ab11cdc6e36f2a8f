"""The sections of a dataset's report, in their order. A new section is one line here."""

from collections.abc import Callable

from omigraph.report.blocks import Section
from omigraph.report.results import Folder, Results
from omigraph.report.sections import (
    biology,
    classes,
    clinical,
    clusters,
    importance,
    markers,
    methods,
    new_samples,
    other_methods,
    quality,
    samples,
    signature,
    survival,
)
from omigraph.report.sections.described import Described

Build = Callable[[Results], Section | None]


# Each task's first method gets the detail, so that none is picked for its result.
def _subtypes(build: Callable[[Results, Folder], Section | None]) -> Build:
    return lambda results: build(results, results.clusterings[0]) if results.clusterings else None


def _classes(build: Callable[[Results, Folder], Section | None]) -> Build:
    return lambda results: build(results, results.classifiers[0]) if results.classifiers else None


def _of_subtypes(build: Callable[[Described], Section | None]) -> Build:
    return _subtypes(lambda results, folder: build(Described.subtypes(results, folder)))


def _of_classes(build: Callable[[Described], Section | None]) -> Build:
    return _classes(lambda results, _: build(Described.classes(results)))


_BIOLOGY = biology.pathways, biology.mutations, biology.variants, biology.brain

SECTIONS: tuple[Build, ...] = (
    _subtypes(clusters.subtypes),
    _subtypes(survival.survival),
    _subtypes(clinical.clinical),
    _subtypes(markers.markers),
    *map(_of_subtypes, _BIOLOGY),
    _subtypes(signature.of_subtypes),
    _subtypes(other_methods.other_methods),
    survival.risk,
    _classes(classes.classification),
    _classes(importance.importance),
    *map(_of_classes, _BIOLOGY),
    signature.of_classes,
    new_samples.new_samples,
    samples.samples,
    quality.data,
    methods.methods,
)
