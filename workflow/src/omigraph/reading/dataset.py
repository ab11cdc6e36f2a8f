"""A cohort's files as a Dataset, by the steps that the workflow's jobs take."""

from collections.abc import Mapping
from typing import Any

from omigraph.data.dataset import Dataset
from omigraph.data.options import OPTIONS
from omigraph.reading.alignment import align
from omigraph.reading.axes import Axes
from omigraph.reading.cohort import view_of
from omigraph.reading.sheet import build_sheet
from omigraph.reading.views import read_view


def read_cohort(settings: Mapping[str, Any], new: bool = False) -> Dataset:
    """Read the views and sample tables of one dataset of a config, given as its `settings`.

    `new` marks samples that a fitted model is to classify: their views need not overlap, and their
    sample table may lack any column.
    """
    return read_aligned(settings, new)[0]


def read_aligned(settings: Mapping[str, Any], new: bool = False) -> tuple[Dataset, dict[str, Any]]:
    """The dataset, and the alignment, which says what was left out and why."""
    raws = [read_view(name, view, new) for name, view in settings["views"].items()]
    alignment = align([Axes.of(raw) for raw in raws], settings, new)
    sheet = build_sheet(settings, alignment, new, extras=True)
    views = [view_of(raws.pop(0), alignment) for _ in settings["views"]]  # each is freed in turn
    return Dataset(views, sheet, view_options(settings))[sheet.index.to_numpy(str)], alignment


def view_options(settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """How each view is to be prepared. Its own `regress_out` replaces the dataset's."""
    shared = {"regress_out": list(settings["regress_out"])} if settings.get("regress_out") else {}
    return {
        name: shared | {key: view[key] for key in OPTIONS if key in view and key != "kind"}
        for name, view in settings["views"].items()
    }
