"""Columns of a sample table as numbers or as categories.

Each function takes the text that `Joined.column` gives.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.numbers import decimal_mark, number

MAX_CODES = 10
_CODED = re.compile(
    r"stage|grade|batch|plate|site|cent(er|re)|scanner|cohort"
    r"|^((matched.?)?pair|family|subject|patient|donor|cage|litter|block)(.?(id|no|number))?$",
    re.IGNORECASE,
)
_NOT_ASSESSED = re.compile(r"[cp]?[TNMG]X|stage X", re.IGNORECASE)
_TRUTH = {True: ["true", "yes"], False: ["false", "no"]}
_ALLELES = re.compile(r"((\w)\2)+")


def place_of(cells: pd.Series) -> str:
    """How a message names the column."""
    path = cells.attrs.get("path")
    return f"{path}, column {cells.name!r}" if path else f"Column {cells.name!r}"


def level_key(value: object) -> str:
    """What the spellings of one level share. Case counts in genotypes alone: `Aa` is not `AA`."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).split())
    if re.fullmatch(r"-?\d+[.,]0+", text):
        return re.split("[.,]", text)[0]
    return text if _ALLELES.fullmatch(text.casefold()) else text.casefold()


def is_among(cells: pd.Series, values: Iterable[object]) -> pd.Series:
    """Whether each cell is one of the config's values. YAML reads a bare yes as true."""
    keys = [k for v in values for k in (_TRUTH[v] if isinstance(v, bool) else [level_key(v)])]
    return cells.map(level_key, "ignore").isin(keys)


def meets(cells: pd.Series, wanted: Any) -> pd.Series:
    """Whether each cell meets a condition of `filter`: a value, a list of them, or a range."""
    if isinstance(wanted, Mapping):
        return numbers(cells).between(wanted.get("min", -np.inf), wanted.get("max", np.inf))
    return is_among(cells, wanted if isinstance(wanted, list) else [wanted])


def categories(cells: pd.Series) -> pd.Series:
    """Levels that differ only in case or spacing become one, under the commonest spelling."""
    counts = cells.value_counts().sort_index().sort_values(kind="stable")
    commonest = {level_key(spelling): spelling for spelling in counts.index}
    return cells.map(lambda cell: commonest[level_key(cell)], "ignore").astype(object)


def numbers(cells: pd.Series, mend: str = "Correct it, or write NA if it is missing.") -> pd.Series:
    """Floats. A cell that is no number is refused."""
    values, text = _parsed(cells)
    for sample in cells.index[text]:
        raise InputError(
            f"{place_of(cells)}: sample {sample!r} has {cells[sample]!r}, which is not a "
            f"number. {mend}"
        )
    return values


def variable(cells: pd.Series, settings: Mapping[str, Any], tcga: bool = False) -> pd.Series:
    """A clinical variable by its `type`, `missing` and `merge`; floats if it is numeric.

    Unless `type` says otherwise, a few small whole numbers are codes for categories.
    """
    written, cells = cells, cells.mask(is_among(cells, settings.get("missing", [])))
    if tcga:
        cells = cells.mask(cells.map(lambda cell: bool(_NOT_ASSESSED.fullmatch(str(cell)))))
    for level, members in settings.get("merge", {}).items():
        hit = is_among(written, members)
        if not hit.any() and not settings.get("lenient"):
            raise InputError(
                f"{place_of(cells)} has none of {listing(members)}, but "
                f"{listing(cells.dropna().unique())}. Correct `merge`."
            )
        cells = cells.mask(hit, level)
    kind = settings.get("type") or ("categorical" if "merge" in settings else _kind(cells))
    mend = "Correct it, list it under the variable's `missing`, or set `type: categorical`."
    return numbers(cells, mend) if kind == "numeric" else categories(cells)


def _kind(cells: pd.Series) -> str:
    values, text = _parsed(cells)
    levels = values.dropna().unique()
    if text.sum() >= values.count():
        return "categorical"
    whole = bool((levels % 1 == 0).all())
    few = len(levels) <= min(MAX_CODES, values.count() / 2) and abs(levels).max() < 100
    coded = whole and (few or _CODED.search(str(cells.name)))
    return "categorical" if coded or len(levels) <= 2 else "numeric"


def _parsed(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The numbers, and a mask of the cells that hold other text."""
    distinct = cells.dropna().unique()
    decimal = decimal_mark(distinct, cells.attrs.get("separator", ""), place_of(cells), False)
    parsed = {cell: number(cell, decimal) for cell in distinct}
    wrong = [cell for cell, value in parsed.items() if value is None or np.isinf(value)]
    return cells.map(parsed).astype(float).mask(cells.isin(wrong)), cells.isin(wrong)
