"""Reading a cohort's files, matching its samples and checking them."""

from collections.abc import Iterator, Mapping
from typing import Any

from omigraph.classify.labels import check_labels
from omigraph.preprocessing.overview import overview
from omigraph.preprocessing.quality import quality
from omigraph.reading import alignment as matching
from omigraph.reading.annotations import save_sheet
from omigraph.reading.axes import Axes
from omigraph.reading.cohort import load_alignment, load_view
from omigraph.reading.raw import Raw
from omigraph.reading.sheet import build_sheet
from omigraph.reading.views import read_view

Keys = Mapping[str, Any]


def read(views: Mapping[str, Keys], new: bool) -> Iterator[tuple[str, Raw]]:
    return ((name, read_view(name, view, new)) for name, view in views.items())


def align(raw: Mapping[str, str], settings: Keys, new: bool) -> dict[str, Any]:
    axes = [Axes.load(path) for path in raw.values()]
    return {"alignment": matching.align(axes, settings, new)}


def check(
    raw: Mapping[str, str],
    alignment: str,
    settings: Keys,
    new: bool,
    name: str,
    options: Mapping[str, Keys],
    outputs: Mapping[str, str],
) -> dict[str, Any]:
    aligned = load_alignment(alignment)
    sheet = build_sheet(settings, aligned, new, extras=True)
    if not new and (label := settings.get("label")):
        check_labels(sheet[label], f"The label {label!r}")
    save_sheet(sheet, outputs["sheet"])
    loaded = (load_view(path, alignment) for path in raw.values())
    samples, views = quality(loaded, aligned, options, new)
    shown = overview(name, views, samples, sheet, settings)
    return {"samples": samples, "views": views, "overview": shown}


def sheet_part(alignment: str, settings: Keys, new: bool, outputs: Mapping[str, str]) -> None:
    save_sheet(build_sheet(settings, load_alignment(alignment), new), outputs["sheet"])
