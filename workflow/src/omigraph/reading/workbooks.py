"""A worksheet as lines of tab-separated text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook

from omigraph.core.errors import InputError, listing, suggestion


def worksheet_lines(path: str, name: str | None) -> Iterator[str]:
    """The sheet `name`, or the only one that is filled."""
    merged, calculated = _has_tags(path, "mergeCell", "f")
    book = _opened(path, read_only=not merged, data_only=True)  # read-only books hide their merges
    filled = [page.title for page in book if any(any(row) for row in page.values)]
    if name is None and len(filled) > 1:
        raise InputError(f"{path} has the sheets {listing(filled)}. Choose one with `sheet`.")
    if name is not None and name not in filled:
        raise InputError(f"{path} has no filled sheet {name!r}. {suggestion(name, filled)}")
    for title in filled if name is None else [name]:
        if calculated:
            _require_results(path, book[title])
        if merged:
            _unmerge(book[title])
        width = 0
        for row in book[title].rows:
            width = max(width, len(row))
            cells = [_shown(cell.value, cell.number_format) for cell in row]
            text = io.StringIO()
            csv.writer(text, delimiter="\t", lineterminator="\n").writerow(
                cells + [""] * (width - len(row))
            )
            yield text.getvalue()
    book.close()


def _has_tags(path: str, *tags: str) -> list[bool]:
    with zipfile.ZipFile(path) as archive:
        pages = [archive.read(name) for name in archive.namelist() if "worksheets/" in name]
    marks = [re.compile(rf"<(\w+:)?{tag}[ >]".encode()) for tag in tags]
    return [any(map(mark.search, pages)) for mark in marks]


def _opened(path: str, read_only: bool, data_only: bool) -> Any:
    book = load_workbook(path, read_only=read_only, data_only=data_only)
    for page in book if read_only else []:
        page.reset_dimensions()  # Many programs declare a wrong size.
    return book


def _require_results(path: str, page: Any) -> None:
    """A program may write a formula without its result, which would then read as missing."""
    book = _opened(path, read_only=True, data_only=False)
    for results, written in zip(page.rows, book[page.title].rows, strict=False):
        for result, cell in zip(results, written, strict=False):
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                raise InputError(
                    f"{path}, sheet {page.title!r}: cell {cell.coordinate} holds a formula whose "
                    "result was never stored. Open the workbook in a spreadsheet and save it again."
                )
    book.close()


def _unmerge(page: Any) -> None:
    """Repeat a merged value down its rows. Text across columns is a title, and stays one cell."""
    for area in list(page.merged_cells.ranges):
        page.unmerge_cells(area.coord)
        first = page.cell(area.min_row, area.min_col)
        for row, column in area.cells:
            if column == area.min_col or not isinstance(first.value, str):
                page.cell(row, column, first.value).number_format = first.number_format


def _shown(value: object, style: str | None) -> object:
    """A whole number under the format `000` keeps its leading zeros."""
    padded = type(value) is int and style and set(style) == {"0"}
    if isinstance(value, str):
        return " ".join(value.splitlines())
    return str(value).zfill(len(style or "")) if padded else value
