"""The layout of a delimited table: its separator, its header, and the cells of its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from omigraph.core.errors import InputError
from omigraph.reading.numbers import looks_numeric
from omigraph.reading.text import Line

HEAD_LINES = 200
HEAD_CHARACTERS = 500_000
MIN_HEAD_LINES = 30


@dataclass(frozen=True)
class Table:
    """`header` names each column, with "" for none. `head` holds the first rows' cells.

    `body` gives each row's line once, the first ones included. `margin` counts the empty columns
    on the left, which belong to no row.
    """

    path: str
    separator: str
    header: list[str]
    head: list[list[str]]
    body: Iterator[Line]
    margin: int = 0

    def cells(self, number: int, line: str) -> list[str]:
        """One cell for each column."""
        cells, width = split(line, self.separator)[self.margin :], len(self.header)
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"{self.path}, line {number}: the row {cells[0][:40]!r} has {len(cells)} cells, "
                f"but the table has {width} columns. Give each row one cell per column, and put "
                "quotes around text that holds the separator."
            )
        return cells[:width]

    def leading(self, start: str) -> list[str]:
        """The cells in the start of a line."""
        return split(start, self.separator)[self.margin :]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line number and cells of each row. A header that is repeated is no row."""
        for number, line in self.body:
            if (cells := self.cells(number, line)) != self.header:
                yield number, cells


def split(line: str, separator: str) -> list[str]:
    """The cells, less their quotes and the spaces around them."""
    if '"' not in line:
        cells = line.split(None if separator == " " else separator)
    else:
        line = line.strip() if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, cells))


def open_table(path: str, lines: Iterable[Line]) -> Table:
    """Find the header below any title or `#` lines. It may lack the first cell, as R's does."""
    records = _records(path, iter(lines))
    first = _first_lines(records)
    separator = _separator([line for _, line in first if not line.startswith("#")])
    rows = [split(line, separator) for _, line in first]
    plain = [row for row in rows if not row[0].startswith("#")]
    if len(plain) < 1 or len(rows) < 2:
        raise InputError(f"{path} has no row below a header. Check that it is the right file.")
    margin = min(next((n for n, cell in enumerate(row) if cell), len(row)) for row in plain)
    rows = [row if row[0].startswith("#") else row[margin:] for row in rows]
    at = _header_line(rows, [line for _, line in first])
    header = _trimmed(rows[at])
    header[0] = header[0].lstrip("# ")
    below = [row for row in rows[at + 1 :] if not _is_remark(row, len(header))]
    if not below:
        raise InputError(f"{path} has no row below its header. Check that it is the right file.")
    longer = [row for row in below if len(row) > len(header)]
    if 2 * len(longer) > len(below) and any(row[len(header)] for row in longer):
        header = ["", *header]
    body = (
        (number, line)
        for number, line in chain(first[at + 1 :], records)
        if not (line.startswith("#") and _is_remark(split(line, separator), len(header)))
    )
    head = [row[: len(header)] for row in below if len(row) >= len(header)]
    return Table(path, separator, header, head, body, margin)


def _first_lines(records: Iterator[Line]) -> list[Line]:
    first: list[Line] = []
    size = rows = 0
    for number, line in records:
        if not re.fullmatch(r'"?sep=."?\s*', line):  # Excel's hint
            first.append((number, line))
        size, rows = size + len(line), rows + (not line.startswith("#"))
        if rows >= HEAD_LINES or (rows >= MIN_HEAD_LINES and size > HEAD_CHARACTERS):
            break
    return first


def _records(path: str, lines: Iterator[Line]) -> Iterator[Line]:
    """Joins the lines of a cell that holds line breaks inside quotes."""
    for number, line in lines:
        odd = '"' in line and line.count('"') % 2
        if odd and line[0] != "#" and re.search(r'(^|[\t,; ])"[^"]*$', line):
            for _, rest in islice(lines, 50):
                line += f" {rest}"
                if rest.count('"') % 2:
                    break
            else:
                raise InputError(f"{path}, line {number}: a quote is not closed. Close it.")
        yield number, line


def _separator(lines: list[str]) -> str:
    bare = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    if any("\t" in line for line in bare[-1:]) or 2 * sum("\t" in b for b in bare) > len(bare):
        return "\t"

    def evenness(mark: str) -> int:
        counts = Counter(len(split(line, mark)) for line in bare)
        return max((lines for cells, lines in counts.items() if cells > 1), default=0)

    scores = {mark: evenness(mark) for mark in ";,| "}
    scores[" "] -= 2 * any(2 * scores[mark] > len(bare) for mark in ";,|")
    best = max(scores, key=scores.__getitem__)
    return best if 2 * scores[best] >= len(bare) else "\t"


def _trimmed(row: list[str]) -> list[str]:
    return row[: next((n for n in range(len(row), 0, -1) if row[n - 1]), 1)]


def _is_remark(row: list[str], width: int) -> bool:
    return row[0].startswith("#") and (len(row) < width or not any(row[1:]))


def _header_line(rows: list[list[str]], lines: list[str]) -> int:
    plain = [n for n, row in enumerate(rows) if not row[0].startswith("#")]
    widths = sorted(len(_trimmed(rows[n])) for n in plain)
    width = widths[len(widths) * 3 // 4]

    def is_header(n: int) -> bool:
        filled = sum(map(bool, rows[n]))
        if filled == 1 and width == 2:  # R's header of one column, or a title
            return not rows[n][0] or bool(re.fullmatch(r'"[^"]*"|[\w.-]+', lines[n]))
        if len(_trimmed(rows[n])) == width - 1 <= 3 and re.match(r'[^"\t]*\s[^"\t]*, ', lines[n]):
            return False  # a title with a comma in it
        return len(_trimmed(rows[n])) >= width - 1 and 2 * filled >= width

    at = next((n for n in plain if is_header(n)), plain[0])
    marked = [n for n in range(at) if n not in plain and not _is_remark(rows[n], width)]
    # A header such as `#OTU ID`. cBioPortal has several such lines above its real one.
    if marked == [at - 1] and len(_trimmed(rows[at - 1])) <= widths[-1] + 1:
        numeric = 2 * sum(map(looks_numeric, rows[at][1:])) >= width - 1
        if numeric or not rows[at - 1][0].startswith(("# ", "##")):
            return at - 1
    return at
