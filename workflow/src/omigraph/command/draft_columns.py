"""Guesses at the sample table's label, survival and clinical columns."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from omigraph.command.draft_files import Guess
from omigraph.core.errors import InputError
from omigraph.reading.ids import Naming
from omigraph.reading.outcomes import survival_of
from omigraph.reading.sample_tables import Joined, open_tables
from omigraph.reading.sheet import candidate_confounders
from omigraph.reading.variables import variable

MOST_LEVELS = 20
MOST_CLINICAL = 12
SMALLEST_CLASS = 5
# Each list has the likeliest name first.
_LABELS = (
    r"^(label|class|y)$|pam50|^cms|verhaak|^fab$", r"subtype", r"diagnos|^dx$|disease$|^pheno",
    r"^(group|condition|case|status)$", r"histolog",
)  # fmt: skip
_EVENTS = (r"^os\b|^os_|overall", r"^event$|vital|^dea(th|d)$", r"event|status|censor")
_TIMES = (r"^os\b|^os_|overall", r"^time$|survival", r"time|months|days|follow")
_TWO_TIMES = (r"days.to.death", r"days.to.last.follow")
_OUTCOME = r"days.to|follow|survival|^(os|dfs|pfs|dss|pfi|dfi|rfs)(\b|_)|vital|death|event|time"
_CLINICAL = (r"^age|_age|sex|gender|stage|grade|pathologic_[tnm]$", "")
_SUBJECT = r"^(subject|patient|participant|individual|donor|family|pair|cage)([ _.]?id)?$"


def column_guesses(settings: Mapping[str, Any], samples: np.ndarray) -> dict[str, Guess]:
    """The dataset's keys that name columns of its sample tables."""
    naming = Naming.of(settings)
    joined = Joined(open_tables(settings, samples), samples, naming)
    columns: dict[str, pd.Series] = {}
    for name in joined.columns:
        with suppress(InputError):  # A column that cannot be typed is only not proposed.
            columns[name] = variable(joined.column(name, "samples"), {}, naming.tcga).dropna()
    columns = {name: cells for name, cells in columns.items() if cells.nunique() > 1}
    keys, outcome = _survival(joined, columns)
    for name in _ranked(columns, [_SUBJECT]):
        if not (cells := columns.pop(name)).is_unique and "group" not in keys:
            keys["group"] = Guess(name, f"{cells.nunique():,} groups, each to stay in one fold")
    for name in _ranked(columns, ["split|^set$"]):
        if set(columns[name].astype(str).str.lower()) == {"train", "test"}:
            keys["split"] = Guess(name, "train and test; without it, cross-validation is used")
            del columns[name]
    columns = {
        name: cells
        for name, cells in columns.items()
        if name not in outcome and not re.search(_OUTCOME + r"|(^|[ _.])(id|barcode)$", name, re.I)
        if cells.dtype.kind == "f" or cells.nunique() <= min(MOST_LEVELS, len(cells) / 2)
    }
    classes = [name for name in _ranked(columns, _LABELS) if _has_classes(columns[name])]
    if classes:
        cells = columns[classes[0]]
        why = f"{cells.nunique()} classes in {len(cells):,} samples; remove it to skip classifying"
        keys["label"] = Guess(classes[0], why)
    if classes[1:]:
        keys["known_labels"] = Guess(classes[1:], "further classes to compare the subtypes with")
    batches = [name for name, kind in candidate_confounders(columns).items() if kind == "batch"]
    clinical = [
        name
        for name in _ranked(columns, _CLINICAL)
        if name not in [*classes, *batches] and len(columns[name]) >= len(samples) / 4
    ]
    if clinical:
        keys["clinical"] = Guess(clinical[:MOST_CLINICAL], "to test the subtypes against")
    if batches:
        keys["regress_out"] = Guess(batches, "if these are technical batches", off=True)
    return keys


def _survival(
    joined: Joined, columns: Mapping[str, pd.Series]
) -> tuple[dict[str, Guess], set[str]]:
    """The first pair of columns that reads as survival, and their names."""
    events = [name for name in _ranked(columns, _EVENTS) if columns[name].nunique() == 2]
    numeric = {name: cells for name, cells in columns.items() if cells.dtype.kind == "f"}
    pair = [names[0] for pattern in _TWO_TIMES if (names := _ranked(numeric, [pattern]))]
    times = [pair] * (len(pair) == 2) + [[name] for name in _ranked(numeric, _TIMES)]
    refused: dict[str, Guess] = {}
    for event in events[:3]:
        prefix = re.match(r"(os|dfs|pfs|dss|pfi|dfi|rfs)?", event, re.IGNORECASE)
        own = [time for time in times if prefix and time[0].lower().startswith(prefix[0].lower())]
        for time in (own or times)[:3]:
            keys = {"time": time if time[1:] else time[0], "event": event}
            if unit := re.search("days|months|years", time[0].lower()):
                keys["unit"] = unit[0]
            try:
                found = survival_of(joined, keys)["event"]
            except InputError as error:
                refused.setdefault("survival", Guess(keys, str(error), off=True))
                continue
            why = f"{found.sum():,.0f} events in {found.count():,} samples"
            return {"survival": Guess(keys, why)}, {event, *time}
    return refused, set()


def _ranked(columns: Mapping[str, Any], patterns: Any) -> list[str]:
    found = (name for pattern in patterns for name in columns if re.search(pattern, name, re.I))
    return list(dict.fromkeys(found))


def _has_classes(cells: pd.Series) -> bool:
    return cells.dtype.kind != "f" and (cells.value_counts() >= SMALLEST_CLASS).sum() > 1
