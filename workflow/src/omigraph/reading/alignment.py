"""Matches the views' samples by id, never by position."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.axes import Axes
from omigraph.reading.columns import TEXT
from omigraph.reading.evidence import non_samples, text_for_numbers
from omigraph.reading.headers import FURTHER_ROWS
from omigraph.reading.ids import Naming, loose, no_overlap, require_same_spelling, sample_type
from omigraph.reading.measures import refuse_decorated
from omigraph.reading.non_features import non_features
from omigraph.reading.raw import MAX_SAMPLES, across
from omigraph.reading.sample_filter import filtered_out
from omigraph.reading.sample_tables import Joined, open_tables

MOST_NAMED = 20


def align(views: Sequence[Axes], cohort: Mapping[str, Any], new: bool = False) -> dict[str, Any]:
    """Where each view has its samples, and who is left out; plain values, to be stored as JSON.

    `new` samples are classified one by one, so their views need not overlap.
    """
    naming = Naming.of(cohort)
    keys = {
        (view.name, side): {naming.key(name) for name in view.names(side)}
        for view in views
        for side in ("rows", "columns")
        if view.samples_in in (None, side)
    }
    tables = open_tables(cohort, set().union(*keys.values()))
    listed = {key for table in tables for key in table.keys}
    entries: dict[str, dict[str, Any]] = {}
    left_out: dict[str, str] = {}
    for view in views:
        side, notes = _side(view, keys, listed)
        others = set().union(*(ids for (name, _), ids in keys.items() if name != view.name))
        _check_columns(view, side, listed | others, naming)
        aside: dict[int, str] = {}
        known, by_column = listed if new else listed | others, "sample_columns" in view.settings
        if (by_column or (view.plain and side == "columns")) and not known & keys[view.name, side]:
            refuse_decorated(view, known)
            if listed and any(note.startswith(FURTHER_ROWS) for note in view.notes):
                raise InputError(
                    f"{no_overlap(view.place, view.names(side), 'the sample table', listed)} If "
                    "another of its header rows holds the ids, set `header_row` to that line."
                )
        if view.plain:
            own = [naming.key(name) for name in view.names(side)]
            hint = " If the samples are in the rows, set `samples_in: rows`." * bool(notes)
            in_table, in_view = ([key in ids for key in own] for ids in (listed, others))
            aside, found = non_samples(view, side, in_table, in_view, hint)
            notes += found
        unused = non_features(view, across(side))
        notes += _aside_notes(view, {side: aside, across(side): unused})
        chosen, dropped = _choose(view, side, aside, naming, notes)
        left_out |= dropped
        if listed & chosen.keys() and (unlisted := sorted(chosen.keys() - listed)):
            notes.append(f"Samples that no sample table lists: {listing(unlisted)}.")
        entries[view.name] = {
            "kind": view.kind,
            "features": len(view.columns if side == "rows" else view.rows),
            "not_features": sorted(unused),
            "samples_in": side,
            "notes": [*view.notes, *notes],
            "ids": chosen,
        }
    _require_overlap({view.place: entries[view.name]["ids"] for view in views}, new)
    samples = np.array(sorted({key for entry in entries.values() for key in entry["ids"]}), str)
    joined = Joined(tables, samples, naming)
    present = pd.DataFrame({n: joined.samples.isin(list(e["ids"])) for n, e in entries.items()})
    removed = filtered_out(cohort.get("filter") or {}, joined, present, naming)
    for view in views:
        entry = entries[view.name]
        entry["ids"] = {key: at for key, at in entry["ids"].items() if key not in removed}
        entry["samples"] = len(entry["ids"])
        if not entry["ids"]:
            raise InputError(f"{view.source}: `filter` leaves none of its samples. Loosen it.")
    direct = [table for table, route in joined.links if route.index.equals(pd.Index(route))]
    absent = {key for table in direct for key in table.keys}.difference(samples)
    return {
        "samples": len(samples) - len(removed),
        "tcga": naming.tcga,
        "views": entries,
        "left_out": dict.fromkeys(sorted(absent), "is in no view") | left_out | removed,
    }


def _side(
    view: Axes, keys: Mapping[tuple[str, str], set[str]], listed: set[str]
) -> tuple[str, list[str]]:
    """Which axis holds the samples: by the sample tables, or else by the other views."""
    if view.samples_in:
        return view.samples_in, []
    own = {side: keys[view.name, side] for side in ("rows", "columns")}
    others = {place: ids for place, ids in keys.items() if place[0] != view.name}
    sides = Counter(name for name, _ in others)
    certain = listed.union(*(ids for (name, _), ids in others.items() if sides[name] == 1))
    rows, columns = (len(ids & certain) / len(ids | certain) for ids in own.values())
    if max(rows, columns) > 2 * min(rows, columns):
        return "rows" if rows > columns else "columns", []
    possible = certain.union(*others.values())
    for spelled in (str, loose):
        wanted = set(map(spelled, possible))
        found = [side for side, ids in own.items() if wanted.intersection(map(spelled, ids))]
        if len(found) == 1:
            return found[0], []
    for side, ids in own.items():
        if any(name.upper().startswith("TCGA-") for name in ids):
            return side, []
    return "columns", [
        "The ids do not show where the samples are, so they were taken from the columns. If they "
        "are in the rows, set `samples_in: rows`."
    ]


def _check_columns(view: Axes, side: str, others: set[str], naming: Naming) -> None:
    """No sample and no measurement may be lost as a name column or as a column of text."""
    if (count := len(view.names(side))) > MAX_SAMPLES:
        raise InputError(
            f"{view.source} has {count:,} samples in its {side}, and the limit is "
            f"{MAX_SAMPLES:,}. If those are features, set `samples_in`."
        )
    if side == "columns" and naming.key(view.corner) in others - {""}:
        raise InputError(
            f"{view.source}: the first column is headed by the sample {view.corner!r}, but should "
            "hold feature names. Add such a column, or start the header with a name for it."
        )
    for name, reason in view.set_aside.items():
        if reason == TEXT and (side == "rows" or naming.key(name) in others):
            raise text_for_numbers(view, name)


def _aside_notes(view: Axes, aside: Mapping[str, Mapping[int, str]]) -> list[str]:
    """The rows and columns that are neither samples nor features, by reason."""
    found: dict[str, list[str]] = {}
    for name, reason in view.set_aside.items():
        found.setdefault(f"Columns left out ({reason})", []).append(name)
    for side, reasons in aside.items():
        names = view.names(side) if reasons else []
        for at, reason in sorted(reasons.items()):
            found.setdefault(f"{side.title()} left out ({reason})", []).append(names[at])
    return [
        f"{title}: {listing(dict.fromkeys(names), MOST_NAMED)}." for title, names in found.items()
    ]


def _choose(
    view: Axes, side: str, aside: Mapping[int, str], naming: Naming, notes: list[str]
) -> tuple[dict[str, int], dict[str, str]]:
    """Each sample's position, and the reason for each id that is passed over."""
    names = view.names(side)
    if "" in names:
        raise InputError(
            f"{view.source}: sample {names.index('') + 1} in the {side} has no id. Give it one, "
            "or remove it."
        )
    counts = Counter(name for at, name in enumerate(names) if at not in aside)
    if repeated := [n for n in counts if counts[n] > 1 and not (naming.tcga and sample_type(n))]:
        raise InputError(
            f"{view.source} has the sample {listing(repeated)} more than once in its {side}. Keep "
            "one of each, or give them different ids and name their subject with `group`."
        )
    ranks = {at: naming.rank(name) for at, name in enumerate(names) if at not in aside}
    unwanted = [names[at] for at, rank in ranks.items() if rank is None]
    dropped = dict.fromkeys(unwanted, "its sample type is not in `sample_types`")
    chosen: dict[str, int] = {}
    for _, at in sorted((rank, at) for at, rank in ranks.items() if rank is not None):
        if (first := chosen.setdefault(naming.key(names[at]), at)) != at:
            dropped[names[at]] = (
                f"view {view.name!r} uses this patient's first vial, {names[first]}"
            )
    if not chosen:
        raise InputError(
            f"{view.source}: no sample is of a type in `sample_types`; it has {listing(names, 3)}. "
            "Add their type, such as 06 for metastases."
        )
    if unwanted:
        notes.append(f"{len(unwanted)} samples of other types than `sample_types` were left out.")
    if later := len(ranks) - len(unwanted) - len(chosen):
        notes.append(f"{later} further vials were left out: each patient's first is used.")
    if not naming.tcga and (normal := sum((sample_type(name) or 0) >= 10 for name in chosen)):
        notes.append(f"{normal} barcodes are of normal tissue. `ids: tcga` would leave them out.")
    return dict(sorted(chosen.items())), dropped


def _require_overlap(ids: Mapping[str, Mapping[str, int]], new: bool) -> None:
    for first, second in combinations(ids.items(), 2):
        require_same_spelling(first, second)
    for source, own in reversed(list(ids.items())) if len(ids) > 1 and not new else []:
        others = {key for other, keys in ids.items() if other != source for key in keys}
        if others.isdisjoint(own):
            raise no_overlap(source, own, "the other views", others)
