"""Numbers and missing values, as people write them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from omigraph.core.errors import InputError
from omigraph.reading.patterns import config_line

# Missing in any column, in any case.
MISSING = frozenset({
    "", "na", "n/a", "n.a.", "nan", "null", "#n/a", "#na", "<na>", "[not available]",
    "[not applicable]", "[not evaluated]", "[unknown]", "[discrepancy]", "not reported", "'--",
})  # fmt: skip
# Missing among numbers only: elsewhere `none` or `-` may be a level.
NO_NUMBER = MISSING | {".", "-", "--", "?", "none", "\N{EN DASH}", "\N{EM DASH}"}
TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}

_NUMBER = re.compile(r"[+\-\N{MINUS SIGN}]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d*)?")
    for mark, other in (".,", ",.")
}


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell is text: not a number, a missing value, or yes or no."""
    return not looks_numeric(cell) and number(cell) is None and cell.lower() not in TRUTH


def missing_words(view: Mapping[str, Any]) -> set[str]:
    """The view's further codes for a missing value that are text, in lower case."""
    return {str(code).lower() for code in view.get("missing", []) if number(str(code)) is None}


def missing_numbers(view: Mapping[str, Any]) -> list[float]:
    """The view's further codes for a missing value that are numbers."""
    return [value for code in view.get("missing", []) if (value := number(str(code))) is not None]


def no_number(place: str, cell: str, view: Mapping[str, Any]) -> InputError:
    """The error for text in a view's values."""
    line = config_line("missing", [*view.get("missing", []), cell.strip()])
    mend = f"Correct it or, if it means that the value is missing, set {line} in the view."
    if re.search(r"\d", cell) and cell.strip()[0] not in "<#":
        mend = "Write it as a plain number, such as -1234.5."
    return InputError(f"{place} has {cell!r}, which is not a number. {mend}")


def decimal_mark(cells: Iterable[str], separator: str, place: str, settable: bool = True) -> str:
    """A point or a comma, whichever these cells use for decimals. `1,234` alone cannot tell."""
    cells = list(cells)
    if separator != ";" and "," not in "".join(cells):
        return "."
    numbers = [cell for cell in cells if looks_numeric(cell)]
    marked = {mark: [cell for cell in numbers if mark in cell] for mark in ".,"}
    for mark, other in (".,", ",."):
        sure = [c for c in marked[mark] if not _GROUPED[mark].fullmatch(c)]
        if 2 * len(sure) > sum(not _GROUPED[other].fullmatch(c) for c in marked[other]):
            return mark
    usual, unusual = ",." if separator == ";" else ".,"
    if not marked[unusual] or marked[usual]:
        return usual if marked[usual] else "."
    if any(cell.count(unusual) > 1 for cell in marked[unusual]):
        return usual
    if unusual == "." and len(marked["."]) == len(numbers):
        return "."
    setting = f', or set `decimal: "{unusual}"` for decimals and `decimal: "{usual}"` for thousands'
    raise InputError(
        f"{place}: in {marked[unusual][0]!r}, {unusual!r} may mark decimals or thousands. Write "
        f"plain numbers{setting if settable else ''}."
    )


def number(cell: str, decimal: str = ".") -> float | None:
    """The cell's value, NaN if it is missing, and None if it is other text."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if cell.lower() in NO_NUMBER:
        return np.nan
    thousands = "," if decimal == "." else "."
    if thousands in cell:
        if not _GROUPED[thousands].fullmatch(cell):
            return None
        cell = cell.replace(thousands, "")
    try:
        return None if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return None


def plain_numbers(
    texts: list[str], decimal: str, missing: Iterable[object] = (), mark: str = "\n"
) -> np.ndarray | None:
    """The numbers that `mark` parts in the texts, quickly. None if one needs `number` to see it."""
    import pyarrow as pa
    from pyarrow import csv

    text = "\n".join([*texts, ""]).encode()
    if decimal == "," and b"." in text:
        return None
    # A number to a line. This is several times as fast as `replace`, and releases the GIL.
    data = np.frombuffer(text, np.uint8)
    data = data + (data == ord(mark)) * np.uint8((ord("\n") - ord(mark)) % 256)
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            csv.ReadOptions(column_names=["v"], use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types={"v": pa.float64()},
                null_values=[*csv.ConvertOptions().null_values, *map(str, missing)],
                decimal_point=decimal,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return table["v"].to_numpy()
