"""The layout of a delimited table: its separator, its header, and the cells of its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile, islice

import pandas as pd

from omigraph.core.errors import InputError, suggestion
from omigraph.reading.numbers import looks_numeric
from omigraph.reading.text import Line

HEAD_LINES = 200
HEAD_CHARACTERS = 500_000
MIN_HEAD_LINES = 30
MOST_HEAD_CHARACTERS = 10_000_000
BLOCK_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Table:
    """`header` names each column, with "" for none. `head` holds the first rows' cells.

    `body` gives each row's line once, the first ones included. `margin` counts the empty columns
    on the left, which belong to no row. `other_headers` has the first cell of each further header.
    """

    path: str
    separator: str
    header: list[str]
    head: list[list[str]]
    body: Iterator[Line]
    margin: int = 0
    other_headers: list[str] = field(default_factory=list)

    def position(self, name: str | int) -> int:
        """Where the column is, by name or by number from 1. One that is absent is refused."""
        if isinstance(name, int) and 0 < name <= len(self.header):
            return name - 1
        name = str(name)
        if name not in self.header:
            raise InputError(f"{self.path} has no column {name!r}. {suggestion(name, self.header)}")
        return self.header.index(name)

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

    def column_blocks(self, columns: Sequence[int]) -> Iterator[pd.DataFrame]:
        """Some columns of a long table as text, by position, and indexed by line number."""
        size = BLOCK_CHARACTERS // (sum(map(len, self.head[0])) + 20 * len(columns)) + 1
        while block := list(islice(self.body, size)):
            numbers, texts = zip(*block, strict=True)
            cells = self._plain_columns("\n".join(texts), columns)
            if cells is None or len(cells) != len(block):
                rows = (self.cells(number, line) for number, line in block)
                cells = pd.DataFrame([[row[column] for column in columns] for row in rows])
            cells = cells.set_axis(list(columns), axis=1).set_axis(list(numbers))
            again = cells[cells[columns[0]] == self.header[columns[0]]]
            again = again.index[(again == [self.header[c] for c in columns]).all(axis=1)]
            yield cells.drop(again) if len(again) else cells

    def _plain_columns(self, text: str, columns: Sequence[int]) -> pd.DataFrame | None:
        """Quickly; None if the lines need `cells` to look at them."""
        import pyarrow as pa
        from pyarrow import compute, csv

        if '"' in text or self.separator == " ":
            return None
        data, names = text.encode(), list(map(str, range(-self.margin, len(self.header))))
        types = {str(column): pa.string() for column in columns}
        try:
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                csv.ParseOptions(delimiter=self.separator, quote_char=False),
                csv.ConvertOptions(column_types=types, include_columns=list(types)),
            )
        except pa.ArrowInvalid:
            return None
        trimmed = pa.table({name: compute.utf8_trim_whitespace(table[name]) for name in types})
        return trimmed.to_pandas(use_threads=False)


def split(line: str, separator: str) -> list[str]:
    """The cells, less their quotes and the spaces around them."""
    if '"' not in line:
        cells = line.split(None if separator == " " else separator)
    elif separator == "\t" and line.count('"') % 2:  # One quote is only text.
        cells = [re.sub(r'^"(.*)"$', r"\1", cell) for cell in line.split("\t")]
    else:
        line = line.strip() if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, cells))


def open_table(path: str, lines: Iterable[Line], header_row: int | None = None) -> Table:
    """Find the header below any title or `#` lines. It may lack the first cell, as R's does.

    `header_row` is its line, if that is known. With 0 there is none, and columns are numbered.
    """
    records = _records(path, dropwhile(lambda line: line[0] < (header_row or 0), lines))
    first = _first_lines(records)
    separator = _separator([line for _, line in first if not line.startswith("#")])
    rows = [split(line, separator) for _, line in first]
    plain = [row for row in rows if not row[0].startswith("#")]
    if len(plain) < 1 or len(rows) < 1 + (header_row != 0):
        raise InputError(f"{path} has no row below a header. Check that it is the right file.")
    margin = min(next((n for n, cell in enumerate(row) if cell), len(row)) for row in plain)
    rows = [row if row[0].startswith("#") else row[margin:] for row in rows]
    if header_row == 0:
        at, header = -1, [str(n + 1) for n in range(len(_trimmed(plain[0][margin:])))]
    else:
        at = 0 if header_row else _header_line(rows, [line for _, line in first])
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
    head = [row[: len(header)] + [""] * (len(header) - len(row)) for row in below]
    return Table(path, separator, header, head, body, margin)


def _first_lines(records: Iterator[Line]) -> list[Line]:
    first: list[Line] = []
    size = rows = 0
    for number, line in records:
        if not re.fullmatch(r'"?sep=."?\s*', line):  # Excel's hint
            first.append((number, line))
        size, rows = size + len(line), rows + (not line.startswith("#"))
        enough = MIN_HEAD_LINES if size < MOST_HEAD_CHARACTERS else 5
        if rows >= HEAD_LINES or (rows >= enough and size > HEAD_CHARACTERS):
            break
    return first


def _records(path: str, lines: Iterator[Line]) -> Iterator[Line]:
    """Joins the lines of a cell that holds line breaks inside quotes.

    A line with as many separators as the one above it and the one below is a row of its own, and
    its quote a stray one.
    """
    above, ahead = "", list[Line]()
    while record := ahead.pop() if ahead else next(lines, None):
        number, line = record
        odd = '"' in line and line.count('"') % 2
        if odd and line[0] != "#" and re.search(r'(^|[\t,; ])"[^"]*$', line):
            ahead = list(islice(lines, 1))
            mark = max("\t;,", key=above.count)
            counts = {text.count(mark) for text in (above, line, *(text for _, text in ahead))}
            stray = len(counts) == 1 and mark in line
            if not stray or mark != "\t":
                for _, rest in [] if stray else chain(ahead, islice(lines, 50)):
                    line += f" {rest}"
                    if rest.count('"') % 2:
                        break
                else:
                    raise InputError(f"{path}, line {number}: a quote is not closed. Remove it.")
                record, ahead = (number, line), []
        above = line
        yield record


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
    directive = row[0].startswith("#q2:")  # QIIME 2's row of types
    return row[0].startswith("#") and (directive or len(row) < width or not any(row[1:]))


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
    last = max((n for n in range(at) if not rows[n][0].startswith("#q2:")), default=-1)
    if marked == [last] and len(_trimmed(rows[last])) <= widths[-1] + 1:
        numeric = 2 * sum(map(looks_numeric, rows[at][1:])) >= width - 1
        if numeric or not rows[last][0].startswith(("# ", "##")):
            return last
    return at
