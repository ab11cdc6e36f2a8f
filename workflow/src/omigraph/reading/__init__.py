"""From the files that a config names to views and a sample sheet, matched by id.

`read_view` reads one file, `align` finds each view's samples, `view_of` turns the file's matrix
into a View, and `build_sheet` types the sample tables' columns. `read_cohort` does all four.
"""

from typing import Any

__all__ = ["read_cohort"]


def __getattr__(name: str) -> Any:
    """Snakemake's own process imports `formats`, and should not pay for pandas."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from omigraph.reading.dataset import read_cohort

    return read_cohort
