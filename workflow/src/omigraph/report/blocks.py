"""What a page is made of. The template draws these, and escapes all of their text."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omigraph.report.results import Row
from omigraph.report.words import MISSING, decimal, number, p_value, percent

MOST_ROWS = 60


@dataclass(frozen=True)
class Cell:
    """Text, perhaps with a colour `swatch`, a `bar`, an `interval` or a background `shade`.

    Bars and intervals (low, estimate, high, reference) run from 0 to 1, and shades from -1 to 1.
    """

    text: str
    swatch: str | None = None
    bar: float | None = None
    interval: tuple[float, float, float, float] | None = None
    shade: float = 0.0
    strong: bool = False
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Picture:
    """`source` is a data address, so that the page needs no other file."""

    source: str
    caption: str


@dataclass(frozen=True)
class Folded:
    """Blocks that open on a click."""

    title: str
    blocks: list["Block"]


Block = str | Table | list[Picture] | Folded | None
Column = Callable[[Row], Cell | str | None]


@dataclass
class Section:
    """`key` is what findings point to; `files` are its tables, from the dataset's folder."""

    key: str
    title: str
    blocks: list[Block]
    files: list[str] = field(default_factory=list)


def table(
    caption: str,
    rows: Sequence[Row],
    columns: Mapping[str, Column | str] | Sequence[tuple[str, Column | str]],
    note: str = "",
    folded: bool = False,
) -> Table | None:
    """A column is a key of the rows, or a function of a row. One with nothing in it is left out."""
    pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
    cells = [[_cell(row, column) for _, column in pairs] for row in rows[:MOST_ROWS]]
    used = [n for n in range(len(pairs)) if any(row[n].text not in ("", MISSING) for row in cells)]
    if len(rows) > MOST_ROWS:
        note = f"The first {MOST_ROWS} of {len(rows):,} rows; the file has them all. {note}"
    body = [[row[n] for n in used] for row in cells]
    return Table(caption, [pairs[n][0] for n in used], body, note, folded) if body else None


def _cell(row: Row, column: Column | str) -> Cell:
    value: Any = row.get(column) if isinstance(column, str) else column(row)
    if isinstance(value, Cell):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Cell(number(value), numeric=True)
    return Cell("" if value is None else str(value))


def pictures(*figures: tuple[Path, str]) -> list[Picture]:
    """Those of the figures, each a path and a caption, that were drawn; shown side by side."""
    return [
        Picture(f"data:image/svg+xml;base64,{b64encode(path.read_bytes()).decode()}", caption)
        for path, caption in figures
        if path.exists()
    ]


def shown(key: str, wording: Callable[[Any], str] = decimal) -> Column:
    return lambda row: Cell(wording(row.get(key)), numeric=True)


def bar(key: str, wording: Callable[[Any], str] = percent) -> Column:
    return lambda row: Cell(wording(row[key]), bar=row[key], numeric=True)


def p_column(key: str, marked: bool = False, bounded: bool = False) -> Column:
    """If `bounded`, a p that no permutation reached shows as a bound. `marked` bolds p < 0.05."""

    def cell(row: Row) -> Cell:
        p = row.get(key)
        text = p_value(p, bounded and row.get("reached") == 0)
        return Cell(text, strong=marked and p is not None and p < 0.05, numeric=True)

    return cell


def coloured(key: str, colours: Mapping[Any, str]) -> Column:
    return lambda row: Cell(str(row[key]), swatch=colours.get(row[key]))


def ranged(
    keys: Iterable[str],
    wording: Callable[[Any], str] = percent,
    scale: Callable[[float], float] = float,
    reference: float | str | None = None,
) -> Column:
    """An estimate with its interval: the three `keys`. `scale` places a value between 0 and 1."""
    names = list(keys)

    def cell(row: Row) -> Cell:
        value, low, high = (row.get(name) for name in names)
        if value is None or low is None or high is None:
            return Cell(wording(value), numeric=True)
        line = row.get(reference) if isinstance(reference, str) else reference
        a, b, c = (min(max(scale(v), 0), 1) for v in (low, value, high))
        text = f"{wording(value)} ({wording(low)} to {wording(high)})"
        return Cell(text, interval=(a, b, c, -1 if line is None else scale(line)), numeric=True)

    return cell
