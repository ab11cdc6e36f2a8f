"""Survival times and events, however they are coded."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.numbers import NO_NUMBER
from omigraph.reading.variables import level_key, numbers, place_of

_EVENT = {"1", "true", "t", "yes", "y", "dead", "deceased", "died", "death", "event", "progressed"}
_CENSORED = {"0", "false", "f", "no", "n", "alive", "living", "censored", "diseasefree"}


def survival_of(time: pd.Series, event: pd.Series, settings: Mapping[str, Any]) -> pd.DataFrame:
    """`time`, and `event` as 1 or 0. Both are NaN for a sample that lacks either."""
    keys = event.map(level_key, "ignore").mask(lambda keys: keys.isin(NO_NUMBER))
    if "event_is" in settings:
        events = keys.isin([level_key(value) for value in settings["event_is"]]).astype(float)
        if not events.any():
            raise InputError(
                f"{place_of(event)} never has {listing(settings['event_is'])}, but "
                f"{listing(event.dropna().unique())}. Correct `survival.event_is`."
            )
        events = events.mask(keys.isna())
    else:
        events = keys.map(_meaning, "ignore").astype(float)
        if (unknown := keys.notna() & events.isna()).any():
            raise InputError(f"{place_of(event)}: {_cause(time, event, unknown)}")
    times = numbers(time)
    for sample in times.index[times < 0]:
        raise InputError(
            f"{place_of(time)}: sample {sample!r} has the negative time {time[sample]}. "
            "Correct it, or leave the cell empty."
        )
    return pd.DataFrame({"time": times, "event": events}).where(times.notna() & events.notna())


def _meaning(key: str) -> float | None:
    code = re.sub(r"^([01]):.*", r"\1", key)  # cBioPortal's 1:DECEASED
    return 1.0 if code in _EVENT else 0.0 if code in _CENSORED else None


def _cause(time: pd.Series, event: pd.Series, unknown: pd.Series) -> str:
    if time.notna().any() and time.dropna().map(level_key).map(_meaning).notna().all():
        return (
            f"it holds {listing(event[unknown].unique(), 3)}, while {time.name!r} holds events. "
            "`time` and `event` seem to be swapped: exchange them."
        )
    if set(event.dropna().map(level_key)) <= {"1", "2"}:
        return (
            "events are coded 1 and 2, and either may mean death. Recode them as 1 (event) and 0 "
            "(censored), or say which is the event, as in `event_is: [2]` under `survival`."
        )
    sample = unknown.idxmax()
    return (
        f"sample {sample!r} has {event[sample]!r}, which is neither an event (1, true, dead) nor "
        "censoring (0, false, alive). Correct it, or list the events' codes in `survival.event_is`."
    )
