"""A header of several rows, such as groups above the samples' names or units below them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, islice

from omigraph.core.errors import listing
from omigraph.reading.layout import Table
from omigraph.reading.numbers import is_word, looks_numeric

MOST_ROWS = 12
FURTHER_ROWS = "Further header rows, not read as values"
MOST_COLUMNS = 200  # are looked at
_ABOUT_SAMPLES = re.compile(r"|label|class|group|batch.*|.*order|age|sex", re.IGNORECASE)


def with_one_header(table: Table, named: bool = False) -> Table:
    """Rows of text below the header, in columns that go on as numbers, belong to the header.

    If the config has `named` the header's row, they are only skipped.
    """
    width, last = len(table.header), table.head[max(len(table.head) // 2, len(table.head) - 20) :]
    some = range(1, width, width // MOST_COLUMNS + 1)
    numeric = [column for column in some if _is_numeric(last, column)]
    count = 0
    for number, row in enumerate(table.head[: min(MOST_ROWS, len(table.head) - 1)], 1):
        if _is_header([row[column] for column in numeric if row[column]]) and len(numeric) > 1:
            count = number
        elif not _ABOUT_SAMPLES.fullmatch(row[0]):
            break
    if not count:
        return table
    rows = [table.header, *table.head[:count]]
    numeric = [column for column in range(1, width) if _is_numeric(last, column)]
    levels = [[row[column] for column in numeric] for row in rows[: 1 if named else None]]
    names = dict(zip(numeric, flattened(levels), strict=True))
    best = max(rows, key=lambda row: sum(row[column] == names[column] for column in numeric))
    header = [
        names.get(column) or best[column] or next((r[column] for r in rows if r[column]), "")
        for column in range(width)
    ]
    others = [next(filter(None, row), "") for row in rows if row is not best]
    body = islice(table.body, count, None)
    return replace(table, header=header, head=table.head[count:], body=body, other_headers=others)


def header_notes(table: Table) -> list[str]:
    """What QC says of the header rows that name no column."""
    names = listing(table.other_headers, MOST_ROWS)
    return [f"{FURTHER_ROWS}: {names}."] if names else []


def flattened(levels: Sequence[Sequence[str]]) -> list[str]:
    """One name each, from the level that tells most apart. Where it repeats, another is added."""
    filled = [list(accumulate(level, _carried)) for level in levels]
    names = max(filled, key=lambda level: (len(set(level)), any(map(is_word, level[:50]))))
    for level in sorted(
        filled, key=lambda level: (not any(map(is_word, level[:50])), len({*level}))
    ):
        parts = Counter(name for name, _ in set(zip(names, level, strict=True)))
        names = [f"{a} {b}" if parts[a] > 1 else a for a, b in zip(names, level, strict=True)]
    return names


def _carried(left: str, cell: str) -> str:
    """A merged heading is written once, above the first of its columns."""
    return cell or left


def _is_header(cells: list[str]) -> bool:
    """All words; or names, of which some are numbers. A few words among numbers are faults."""
    count = sum(map(is_word, cells))
    names = len(set(cells)) == len(cells) and count >= max(3, len(cells) / 2)
    return names or 0 < count == len(cells)


def _is_numeric(rows: list[list[str]], column: int) -> bool:
    cells = [row[column] for row in rows]
    return sum(map(looks_numeric, cells)) > sum(map(is_word, cells))
