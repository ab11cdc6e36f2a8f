"""Preparing a dataset's views."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from omigraph.graphs.neighbours import view_graph
from omigraph.preprocessing.covariates import covariate_table
from omigraph.preprocessing.defaults import top_variance
from omigraph.preprocessing.duplicates import resemblances
from omigraph.preprocessing.prepare import prepare as prepare_view
from omigraph.preprocessing.prepared import all_samples
from omigraph.reading.annotations import load_sheet
from omigraph.reading.cohort import load_view


def prepare(
    raw: Mapping[str, str],
    alignment: str,
    options: Mapping[str, Mapping[str, Any]],
    regressed: Mapping[str, list[str]],
    graphs: bool,
    covariates: str | None = None,
) -> Iterator[tuple[str, Any]]:
    """One view at a time, so that only one is in memory with all its features."""
    table, filtered = load_sheet(covariates) if covariates else pd.DataFrame(), []
    for name, path in raw.items():
        view = load_view(path, alignment)
        removed = table[regressed[name]]
        filtered.append(prepare_view(view, options[name], removed))
        yield f"prepared/top/{name}", filtered[-1]
        whole, top = filtered[-1], top_variance(options[name], view.kind)
        if "top_variance" not in options[name] and top and len(view.features) > top:
            whole = prepare_view(view, options[name], removed, all_features=True)
        del view
        yield f"prepared/all/{name}", whole
        if graphs:
            yield f"graphs/{name}", view_graph(whole)
        del whole
    yield from resemblances(filtered).items()
    used = list(dict.fromkeys(column for columns in regressed.values() for column in columns))
    yield "covariates", covariate_table(table[used].reindex(all_samples(filtered)))
