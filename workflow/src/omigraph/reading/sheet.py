"""The sheet: those columns of the sample tables that a dataset's settings name, typed."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.annotations import outcome_columns
from omigraph.reading.cohort import aligned_samples
from omigraph.reading.ids import Naming
from omigraph.reading.outcomes import survival_of, time_columns
from omigraph.reading.sample_tables import Joined, open_tables
from omigraph.reading.variables import categories, place_of, variable
from omigraph.reading.words import words

_WORDS = {
    "sex": {"sex", "gender"},
    "batch": {"batch", "plate", "site", "centre", "center", "slide", "scanner", "platform"},
}
# A tumour's site is biology, and a hospital's is not.
_ANATOMY = {"tumor", "tumour", "primary", "anatomic", "anatomical", "metastatic", "body", "icd"}
MOST_WORDS = 3  # A longer name that holds such a word is about something else.
_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}


def candidate_confounders(columns: Iterable[str], regressed: Iterable[str] = ()) -> dict[str, str]:
    """The kind of each column that clusters should not follow, judged by the words of its name."""
    kinds = dict.fromkeys(regressed, "regressed")
    for column in columns:
        found = set(words(column))
        for kind, telling in _WORDS.items():
            if found & telling and len(found) <= MOST_WORDS and not found & _ANATOMY:
                kinds[column] = kind
    return kinds


def build_sheet(
    settings: Mapping[str, Any],
    alignment: Mapping[str, Any],
    new: bool = False,
    extras: bool = False,
) -> pd.DataFrame:
    """Floats for numeric columns, and text for the rest.

    `extras` adds the columns that look like sex or batch. `new` samples may lack any column, and
    keep all others as text, since a saved model may need them.
    """
    samples = aligned_samples(alignment)
    joined = Joined(open_tables(settings, samples), samples, Naming.of(settings))
    sheet = pd.DataFrame(index=joined.samples)
    for name in (
        (joined.columns if new else candidate_confounders(joined.columns)) if extras else []
    ):
        with suppress(InputError):  # Nothing was asked of these, so they cannot be at fault.
            sheet[name] = categories(joined.column(name, "samples"))
    survival = settings.get("survival") or {}
    views = settings.get("views", {})
    described = {
        "survival.adjust_for": survival.get("adjust_for", []),
        **{f"views.{name}.regress_out": own.get("regress_out", []) for name, own in views.items()},
        **{key: settings.get(key) or [] for key in ("regress_out", "clinical")},
    }
    for key, names in described.items():
        for name in (name for name in names if not new or name in joined.columns):
            options = _options(name, described.values(), new)
            sheet[name] = variable(joined.column(name, key), options, Naming.of(settings).tcga)
    for key in ("label", "known_labels", "group", "split"):
        names = settings.get(key) or []
        for name in [names] if isinstance(names, str) else names:
            if not new or name in joined.columns:
                sheet[name] = _named(
                    key, joined.column(name, key), _options(name, described.values(), new)
                )
    for name, outcome in {"survival": survival, **(settings.get("endpoints") or {})}.items():
        if outcome and (not new or {*time_columns(outcome), outcome["event"]} <= {*joined.columns}):
            key = name if name == "survival" else f"endpoints.{name}"
            sheet[outcome_columns(name)] = survival_of(joined, outcome, key)
    return sheet


def _options(name: str, lists: Iterable[Any], new: bool) -> dict[str, Any]:
    """The variable's settings, wherever they are given. New samples may lack a merged level."""
    given = [names[name] or {} for names in lists if isinstance(names, Mapping) and name in names]
    return {"lenient": new} | {key: value for entry in given for key, value in entry.items()}


def _named(key: str, cells: pd.Series, options: Mapping[str, Any]) -> pd.Series:
    if key == "group":
        return cells
    if key != "split":
        return variable(cells, {**options, "type": "categorical"})
    sides = cells.map(lambda cell: _SIDES.get(cell.lower()), "ignore")
    if (other := cells.notna() & sides.isna()).any():
        raise InputError(
            f"{place_of(cells)} has {listing(cells[other].unique())}. A `split` column holds "
            "train or test; leave the cell empty for a sample that is neither."
        )
    return sides
