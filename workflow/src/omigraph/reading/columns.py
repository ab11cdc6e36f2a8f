"""Which columns of a wide table hold the rows' names, and which hold values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from omigraph.core.errors import InputError, listing
from omigraph.reading.layout import Table
from omigraph.reading.numbers import NO_NUMBER, TRUTH, is_word, looks_numeric, number
from omigraph.reading.patterns import SAMPLE, expression, matching
from omigraph.reading.words import DESCRIPTIVE, POSITIONAL, SYMBOL, quantities, words

# Headers that vouch for a column of names, even of names such as 301.14.
NAMING = re.compile(r"|.*(id|name|feature|sample|m/?z|mass|ppm|bin)s?", re.IGNORECASE)
TEXT, DESCRIBES = "text", "about the features"


@dataclass(frozen=True)
class Columns:
    """By position: the rows' `names`, the `values` with their `labels`, and the gene `symbols`.

    `aside` gives the reason for each other column, by its name.
    """

    names: int | None
    values: list[int]
    labels: list[str]
    aside: dict[str, str] = field(default_factory=dict)
    symbols: int | None = None

    @classmethod
    def fixed(cls, table: Table, names: int, first: int) -> "Columns":
        """For a format that says where the names are, and where the values start."""
        return cls(names, list(range(first, len(table.header))), table.header[first:])


def choose_columns(table: Table, view: Mapping[str, Any]) -> Columns:
    """By the view's keys, and else by the columns' names and first cells."""
    header, ignored = table.header, view.get("ignore_columns", [])
    for pattern in ignored:
        if not matching([pattern], header):
            table.position(pattern)
    cells = list(zip(*table.head, strict=True))
    names = name_column(table, view)
    aside = dict.fromkeys(sorted(matching(ignored, header)), "in `ignore_columns`")
    for conditions in view.get("filter", {}).values():
        aside |= {name: "in `filter`" for name in conditions if name not in aside}
    others = {
        column: name
        for column, name in enumerate(header)
        if column != names and name not in aside and (name or (column and any(cells[column])))
    }
    if (pattern := view.get("sample_columns", SAMPLE)) != SAMPLE:
        chosen = samples_by(pattern, others)
        if not chosen:
            raise InputError(
                f"{table.path} has no column like {pattern!r}, but {listing(others.values(), 12)}. "
                f"Correct `sample_columns`, with {SAMPLE} where the sample id stands."
            )
        aside |= {name: f"not like {pattern!r}" for at, name in others.items() if at not in chosen}
    else:
        found = _without_values(table, others, cells, view.get("kind") != "categorical")
        for column in [at for at in found if header[at] in view.get("include", [])]:
            del found[column]
        aside |= {header[column]: reason for column, reason in found.items()}
        chosen = {column: name for column, name in others.items() if column not in found}
    symbols = symbol_column(table, view, sorted(others.keys() - chosen.keys()))
    return Columns(names, list(chosen), list(chosen.values()), aside, symbols)


def name_column(table: Table, view: Mapping[str, Any]) -> int | None:
    """The `id_column`, or the first; but not one of measurements, positions or row numbers."""
    if "id_column" in view:
        return table.position(view["id_column"])
    corner, first = table.header[0], [row[0] for row in table.head]
    named = (at for at, cells in enumerate(zip(*table.head, strict=True)) if _are_names(cells))
    if not NAMING.fullmatch(corner) and are_measurements(first):
        return next(named, None)
    if len(table.header) > 2 and is_row_number(corner, first):
        return int(_are_names([row[1] for row in table.head]))
    describes = quantities(corner) or POSITIONAL.fullmatch(corner) or corner.lower()[:3] == "chr"
    constant = len(set(first)) <= min(5, len(first) / 4) and not SYMBOL.fullmatch(corner)
    return next(named, 0) if (describes or constant) and not NAMING.fullmatch(corner) else 0


def symbol_column(table: Table, view: Mapping[str, Any], candidates: Iterable[int]) -> int | None:
    """The `symbol_column`, or the last of the candidates that is named like gene symbols."""
    if "symbol_column" in view:
        return table.position(view["symbol_column"])
    found = [column for column in candidates if SYMBOL.fullmatch(table.header[column])]
    return found[-1] if found else None


def samples_by(pattern: str, names: Mapping[int, str]) -> dict[int, str]:
    """The sample that each matching name stands for.

    `{sample} Intensity` fits `S1 Total Intensity` and `Combined Intensity` too, which hold other
    quantities and not other samples.
    """
    fits = expression(pattern).fullmatch
    found = {at: match[1].strip() for at, name in names.items() if (match := fits(name))}
    samples = set(found.values())

    def is_quantity(text: str) -> bool:
        return not re.search(r"\d", text) and set() < set(words(text)) <= quantities(text) | {"max"}

    def is_other(sample: str) -> bool:
        cuts = [(sample[: m.start()], sample[m.end() :]) for m in re.finditer(r"[ _.]", sample)]
        pairs = [*cuts, *(cut[::-1] for cut in cuts)]
        return is_quantity(sample) or any(a in samples and is_quantity(b) for a, b in pairs)

    return {at: sample for at, sample in found.items() if not is_other(sample)}


def is_row_number(name: str, cells: Sequence[str]) -> bool:
    """Whether the column is the nameless counter that R and pandas write."""
    return name in ("", "X", "Unnamed: 0") and all(cell.isdigit() for cell in cells)


def is_text(cells: Sequence[str]) -> bool:
    """Whether most of the first cells that are filled hold words."""
    if cells and looks_numeric(cells[0]) and looks_numeric(cells[-1]):
        return False
    filled = [c for c in cells[:40] if c.lower() not in NO_NUMBER and c.lower() not in TRUTH]
    return 2 * sum(map(is_word, filled)) > max(len(filled), 1)


def are_measurements(cells: Iterable[str]) -> bool:
    """Numbers with decimals in no order, as opposed to names such as masses or wavelengths."""
    values = []
    for cell in cells:
        if (value := number(cell.replace(",", "."))) is None:
            return False
        values.append(value)
    known = np.array(values, float)
    known = known[np.isfinite(known)]
    steps = np.sign(np.diff(known))
    fractions = (known % 1 != 0).sum() > len(known) / 2
    return bool(len(values) >= 4 and fractions and abs(steps.sum()) < 0.8 * len(steps))


def _are_names(cells: Sequence[str]) -> bool:
    return is_text(cells) and len(set(cells)) > 0.9 * len(cells)


def _without_values(
    table: Table, others: Mapping[int, str], cells: Sequence[Sequence[str]], numeric: bool
) -> dict[int, str]:
    found = {
        column: DESCRIBES if DESCRIPTIVE.fullmatch(name) else TEXT
        for column, name in others.items()
        if DESCRIPTIVE.fullmatch(name) or (numeric and is_text(cells[column]))
    }
    named = sum(not re.search(r"\d", others[column]) for column in found)
    if len(found) == len(others) or len(found) - named > max(len(others) / 2, 12):
        last = max(found, default=None)
        where = f" ({cells[last][0]!r} in column {others[last]!r})" if last is not None else ""
        raise InputError(
            f"{table.path} has text{where} where columns of numbers should be. Separate cells "
            "with tabs, commas or semicolons under one header line; or, if the values are "
            "categories, set `kind: categorical`."
        )
    return found
