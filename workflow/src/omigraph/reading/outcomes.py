"""Survival times and events, however they are coded."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.numbers import NO_NUMBER
from omigraph.reading.patterns import config_line
from omigraph.reading.sample_tables import Joined
from omigraph.reading.variables import is_among, level_key, numbers, place_of

_EVENT = {"1", "true", "t", "yes", "y", "dead", "deceased", "died", "death", "event", "progressed"}
_CENSORED = {"0", "false", "f", "no", "n", "alive", "living", "censored", "diseasefree"}
# Under such a name, yes may mean that the patient is alive.
_REVERSED = re.compile(r"cens|cnsr|alive|living|survived|survivor|free$", re.IGNORECASE)
_TIME = re.compile(r"days|months|years|time|follow", re.IGNORECASE)
_TIME_OF = {
    "censored samples": re.compile(r"follow|contact|alive|last.?seen", re.IGNORECASE),
    "samples with an event": re.compile(r"death|died|event", re.IGNORECASE),
}


def time_columns(settings: Mapping[str, Any]) -> list[str]:
    """The names that `survival.time` gives."""
    return [settings["time"]] if isinstance(settings["time"], str) else list(settings["time"])


def survival_of(joined: Joined, settings: Mapping[str, Any], key: str = "survival") -> pd.DataFrame:
    """`time`, and `event` as 1 or 0. Both are NaN for a sample that lacks either.

    Of several time columns, the first that is filled counts. `key` is the settings' place.
    """
    columns = [joined.column(name, f"{key}.time") for name in time_columns(settings)]
    events = _events(columns[0], joined.column(settings["event"], f"{key}.event"), settings, key)
    times = reduce(pd.Series.fillna, map(_times, columns))
    for cells in columns[1:]:
        later = (events == 1) & (_times(cells) > times)
        if _TIME_OF["samples with an event"].search(str(cells.name)) and later.any():
            order = list(dict.fromkeys([cells.name, *time_columns(settings)]))
            raise InputError(
                f"{place_of(cells)}: sample {later.idxmax()!r} has its event later than an earlier "
                f"column says, and the first filled one counts. Set {config_line('time', order)}."
            )
    for value, group in enumerate(_TIME_OF):
        lacking = times[events == value].isna()
        if lacking.mean() > 0.5 and times[events == 1 - value].notna().mean() > 0.5:
            _require_times(joined, columns, lacking, group, key)
    return pd.DataFrame({"time": times, "event": events}).where(times.notna() & events.notna())


def _times(cells: pd.Series) -> pd.Series:
    times = numbers(cells)
    for sample in times.index[times < 0]:
        raise InputError(
            f"{place_of(cells)}: sample {sample!r} has the negative time {cells[sample]}. "
            "Correct it, or leave the cell empty."
        )
    return times


def _events(time: pd.Series, event: pd.Series, settings: Mapping[str, Any], key: str) -> pd.Series:
    keys = event.map(level_key, "ignore").mask(lambda keys: keys.isin(NO_NUMBER))
    if "event_is" in settings:
        events = is_among(event, settings["event_is"]).astype(float)
        if not events.any():
            raise InputError(
                f"{place_of(event)} never has {listing(settings['event_is'])}, but "
                f"{listing(event.dropna().unique())}. Correct `{key}.event_is`."
            )
        return events.mask(keys.isna())
    events = keys.map(_meaning, "ignore").astype(float)
    if (unknown := keys.notna() & events.isna()).any():
        raise InputError(f"{place_of(event)}: {_cause(time, event, unknown)}")
    bare = keys.dropna().isin([*"01tfyn", "true", "false", "yes", "no"])
    if _REVERSED.search(str(event.name)) and bare.any():
        no, yes = (sorted(set(event[events == value])) or [str(value)] for value in (0, 1))
        raise InputError(
            f"{place_of(event)}: under this name, {yes[0]!r} may mean that there was no event. If "
            f"so, set {config_line('event_is', no)} under `{key}`. If it means the event, set "
            f"{config_line('event_is', yes)}."
        )
    return events


def _require_times(
    joined: Joined, given: list[pd.Series], lacking: pd.Series, group: str, key: str
) -> None:
    """Refuse times that a whole group lacks; or most of it, if another column has them."""
    names = [str(cells.name) for cells in given]
    fitting = []
    for name in filter(_TIME_OF[group].search, filter(_TIME.search, joined.columns)):
        with suppress(InputError):  # A column of other things is only no candidate.
            found = numbers(joined.column(name, key))[lacking.index[lacking]]
            fitting += [name] * bool(found.notna().mean() > 0.5 and "year_of" not in name)
    if fitting or lacking.mean() > 0.75:
        other = fitting[:1] or ["OTHER COLUMN"]
        both = [*names, *other] if group.startswith("censored") else [*other, *names]
        raise InputError(
            f"{place_of(given[0])} has no time for {lacking.sum()} of the {len(lacking)} {group}, "
            "and survival cannot be tested on the others alone. Name the column that has their "
            f"times too, as in {config_line('time', both)} under `{key}`."
        )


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
