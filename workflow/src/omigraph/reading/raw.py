"""A view's file as it was read, before its samples are known from its features."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from omigraph.core.errors import InputError

MAX_SAMPLES = 200_000
MAX_CELLS = 2_000_000_000


@dataclass
class Raw:
    """`rows` and `columns` name the axes of `values`, and `corner` the column of row names.

    `samples_in` is set where the format settles it. `set_aside` names the columns that were not
    read as values. In a categorical view, the values are positions in `levels`. `groups` and
    `excluded` hold feature names.
    """

    values: np.ndarray | sparse.csr_array
    rows: np.ndarray
    columns: np.ndarray
    samples_in: str | None = None
    kind: str = "continuous"
    corner: str = ""
    set_aside: list[str] = field(default_factory=list)
    levels: list[str] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)
    excluded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    name: str = ""
    source: str = ""

    def refuse(self, wrong: np.ndarray, cause: str) -> None:
        """Raise an error at the first cell that is `wrong`, if any is."""
        if wrong.any():
            row, column = np.unravel_index(wrong.argmax(), wrong.shape)
            raise InputError(
                f"{self.source}: row {str(self.rows[row])!r}, column "
                f"{str(self.columns[column])!r} has {self.values[row, column]:g}, {cause}"
            )


def require_size(path: str, rows: int, columns: int) -> None:
    """Refuse a matrix past the limit, before its values are read."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{path} has at least {rows:,} x {columns:,} values, and the limit is {MAX_CELLS:,}. "
            "Keep fewer features: the most variable ones, or pruned SNPs."
        )
