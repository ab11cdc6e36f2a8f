"""What a page is made of. The templates draw these, and escape all of their text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from omigraph.report.findings.base import ALPHA, Finding
from omigraph.report.groups import Groups
from omigraph.report.results import Row
from omigraph.report.words import MISSING, decimal, number, p_value, percent

MOST_ROWS = 400
SHORT, LONG = 14, 20  # A short column never wraps, and a long text may break anywhere.


@dataclass(frozen=True, slots=True)
class Cell:
    """Text, perhaps with a colour `swatch`, a `bar`, an `interval` or a background `shade`.

    Bars and intervals (low, estimate, high, reference) run from 0 to 1, and shades from -1 to 1.
    A column sorts by `value`, or else by the number that its text starts with.
    """

    text: str
    swatch: str | None = None
    bar: float | None = None
    interval: tuple[float, float, float, float] | None = None
    shade: float = 0.0
    strong: bool = False
    numeric: bool = False
    value: float | None = None


@dataclass(frozen=True)
class Table:
    """A `personal` table names samples, and is left out of a page without ids."""

    caption: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    folded: bool = False
    personal: bool = False

    @cached_property
    def widths(self) -> list[int]:
        """The characters in each column's longest cell."""
        columns = zip(*self.rows, strict=True)
        return [max(len(cell.text) + 2 * bool(cell.swatch) for cell in own) for own in columns]

    @property
    def characters(self) -> int:
        """The width that it needs. In less room, each row wraps and labels its own cells."""
        total = 0
        for name, width, cells in zip(
            self.header, self.widths, zip(*self.rows, strict=True), strict=True
        ):
            texts = {name, *(cell.text for cell in cells)}
            words = (word for text in texts if len(text) <= LONG for word in text.split())
            least = SHORT if max(map(len, texts)) > LONG else width * (width <= SHORT)
            total += max(least, *map(len, words), 1) + 2
        return total


@dataclass(frozen=True)
class Picture:
    """`name` is the stem of its files in `figures/`."""

    name: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Folded:
    """Blocks that open on a click."""

    title: str
    blocks: list["Block"]


@dataclass(frozen=True)
class Profile:
    """A group in a few `lines`, by their headings."""

    name: str
    colour: str
    size: str
    lines: dict[str, str]


@dataclass(frozen=True)
class Profiles:
    cards: list[Profile]


@dataclass(frozen=True)
class Curves:
    """A sketch of survival: `lines` of (name, colour, SVG path), up to the time `end`."""

    lines: list[tuple[str, str, str]]
    end: str


@dataclass(frozen=True)
class Level:
    """A cut of the tree: its `parts` as (label, colour, samples), `cells` beside them, and more."""

    k: int
    parts: list[tuple[str, str, int]]
    cells: list[Cell]
    blocks: list["Block"]


@dataclass(frozen=True)
class Levels:
    """A switch between the levels, which starts at `chosen`. `header` names their cells."""

    header: list[str]
    levels: list[Level]
    chosen: int
    note: str


@dataclass(frozen=True)
class Map:
    """`points` are drawn by the page's script; `picture` stands in without it, and in print."""

    points: dict[str, Any]
    picture: Picture


Block = str | Table | list[Picture | None] | Folded | Profiles | Curves | Levels | Map | None
Column = Callable[[Row], Cell | str | None]
Columns = Mapping[str, Column | str] | Sequence[tuple[str, Column | str]]


@dataclass
class Section:
    """Closed, it shows the leads of its `findings`, or else its `summary`.

    `files` are its tables, from the dataset's folder. The pictures of a list stand side by side.
    """

    title: str
    findings: list[Finding]
    blocks: list[Block]
    files: list[str] = field(default_factory=list)
    summary: str = ""
    open: bool = False


def table(
    caption: str,
    rows: Sequence[Row],
    columns: Columns,
    note: str = "",
    folded: bool = False,
    most: int = MOST_ROWS,
) -> Table | None:
    """A column is a key of the rows, or a function of a row. One with nothing in it is left out."""
    if not rows:
        return None
    pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
    cells = [[_cell(row, column) for _, column in pairs] for row in rows[:most]]
    used = [n for n in range(len(pairs)) if any(row[n].text not in ("", MISSING) for row in cells)]
    if len(rows) > most:
        note = f"The first {most} of {len(rows):,} rows; the file has them all. {note}"
    body = [[row[n] for n in used] for row in cells]
    return Table(caption, [pairs[n][0] for n in used], body, note, folded, "sample" in rows[0])


def _cell(row: Row, column: Column | str) -> Cell:
    value: Any = row.get(column) if isinstance(column, str) else column(row)
    if isinstance(value, Cell):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Cell(number(value), numeric=True)
    return Cell("" if value is None else str(value))


def picture(
    name: str,
    caption: str,
    plot: Callable[..., Figure],
    data: pd.DataFrame,
    *arguments: Any,
    **options: Any,
) -> Picture | None:
    """The figure `plot(data, ...)`, unless `data` has no rows."""
    return Picture(name, caption, partial(plot, data, *arguments, **options)) if len(data) else None


def shown(key: str, wording: Callable[[Any], str] = decimal) -> Column:
    return lambda row: Cell(wording(row.get(key)), numeric=True)


def bar(key: str, wording: Callable[[Any], str] = percent) -> Column:
    return lambda row: Cell(wording(row.get(key)), bar=row.get(key), numeric=True)


def p_column(key: str, marked: bool = False, bounded: bool = False) -> Callable[[Row], Cell]:
    """If `bounded`, a p that no permutation reached shows as a bound. `marked` bolds p < 0.05."""

    def cell(row: Row) -> Cell:
        p = row.get(key)
        text = p_value(p, bounded and row.get("reached") == 0)
        return Cell(text, strong=marked and p is not None and p < ALPHA, numeric=True, value=p)

    return cell


def coloured(key: str, groups: Groups) -> Column:
    """A subtype, class or risk group, by its name and colour."""

    def cell(row: Row) -> Cell | None:
        group = row.get(key)
        return None if group is None else Cell(groups.name(group), groups.colours.get(group))

    return cell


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
