"""Preparing a dataset's views."""

from collections.abc import Iterator, Mapping
from typing import Any

from omigraph.graphs.neighbours import view_graph
from omigraph.preprocessing.prepare import prepare as prepare_view
from omigraph.reading.annotations import load_sheet
from omigraph.reading.cohort import load_view


def prepare(
    raw: Mapping[str, str],
    alignment: str,
    options: Mapping[str, Mapping[str, Any]],
    regressed: Mapping[str, list[str]],
    covariates: str | None = None,
) -> Iterator[tuple[str, Any]]:
    """One view at a time, so that only one is in memory."""
    for name, path in raw.items():
        view = load_view(path, alignment)
        removed = load_sheet(covariates)[regressed[name]] if covariates else None
        yield f"prepared/top/{name}", prepare_view(view, options[name], removed)
        whole = prepare_view(view, options[name], removed, all_features=True)
        yield f"prepared/all/{name}", whole
        yield f"graphs/{name}", view_graph(whole)
