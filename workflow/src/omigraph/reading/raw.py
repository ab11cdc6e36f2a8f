"""A view's file as it was read, before its samples are known from its features."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from omigraph.core.errors import InputError
from omigraph.reading.patterns import config_line
from omigraph.reading.words import DESCRIPTIVE, quantities

MAX_SAMPLES = 200_000
MAX_CELLS = 2_000_000_000


@dataclass
class Raw:
    """`rows` and `columns` name the axes of `values`, and `corner` the column of row names.

    `samples_in` is set where the format or the config settles it. In a `plain` table, any row or
    column may turn out to be neither a sample nor a feature. `set_aside` gives the reason for each
    column that was not read. In a categorical view, the values are positions in `levels`.

    `annotation` holds View's annotation for the "rows" or the "columns", should they be the
    features. `groups` and `excluded` hold feature names. `settings` are the view's keys that take
    effect only once the samples are known.
    """

    values: np.ndarray | sparse.csr_array
    rows: np.ndarray
    columns: np.ndarray
    samples_in: str | None = None
    kind: str = "continuous"
    corner: str = ""
    plain: bool = False
    set_aside: dict[str, str] = field(default_factory=dict)
    levels: list[str] = field(default_factory=list)
    annotation: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    excluded: list[str] = field(default_factory=list)
    gene_sets: dict[str, list[str]] = field(default_factory=dict)
    grid: dict[str, np.ndarray] = field(default_factory=dict)
    measures: str = ""
    settings: dict = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    name: str = ""
    source: str = ""

    def names(self, side: str) -> np.ndarray:
        return self.rows if side == "rows" else self.columns

    def refuse(self, wrong: np.ndarray, cause: str) -> None:
        """Raise an error at the first cell that is `wrong`, if any is."""
        if not wrong.any():
            return
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        name = str(self.columns[column])
        if self.plain and (quantities(name) or DESCRIPTIVE.fullmatch(name)):
            line = config_line("ignore_columns", [*self.settings.get("ignore_columns", []), name])
            cause += f" If the column only describes the rows, set {line}."
        raise InputError(
            f"{self.source}: row {str(self.rows[row])!r}, column {name!r} has "
            f"{self.values[row, column]:g}, {cause}"
        )


def across(side: str) -> str:
    """The other axis."""
    return "columns" if side == "rows" else "rows"


def require_size(path: str, rows: int, columns: int) -> None:
    """Refuse a matrix past the limit, before its values are read."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{path} has at least {rows:,} x {columns:,} values, and the limit is {MAX_CELLS:,}. "
            "Keep fewer features: the most variable ones, or pruned SNPs."
        )
