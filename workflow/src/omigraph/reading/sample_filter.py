"""The samples that a dataset's `filter` leaves out."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.ids import Naming
from omigraph.reading.sample_tables import Joined
from omigraph.reading.variables import meets, place_of


def filtered_out(
    settings: Mapping[str, Any], joined: Joined, present: pd.DataFrame, naming: Naming
) -> dict[str, str]:
    """The reason for each. `present` says which views each of the joined samples has."""
    samples = joined.samples
    reasons: dict[str, str] = {}
    if settings.get("complete"):
        reasons |= dict.fromkeys(samples[~present.all(axis=1)], "filter: lacks a view")
    for key in ("keep", "drop"):
        for name, wanted in settings.get(key, {}).items():
            hit = _matches(joined.column(name, f"filter.{key}"), wanted)
            reasons |= dict.fromkeys(samples[~hit if key == "keep" else hit], f"filter: {name}")
    named = [naming.key(str(sample)) for sample in settings.get("exclude", [])]
    if unknown := sorted(set(named).difference(samples)):
        raise InputError(
            f"`filter.exclude` names {listing(unknown)}, but the views have ids such as "
            f"{listing(samples, 3)}. Correct them; quote ids that look like numbers."
        )
    return reasons | dict.fromkeys(named, "filter: excluded")


def _matches(cells: pd.Series, wanted: Any) -> pd.Series:
    values = [] if isinstance(wanted, Mapping) else wanted if isinstance(wanted, list) else [wanted]
    if absent := [value for value in values if not meets(cells, value).any()]:
        raise InputError(
            f"{place_of(cells)} never has {listing(absent)}, but "
            f"{listing(cells.dropna().unique())}. Correct `filter`."
        )
    return meets(cells, wanted)
