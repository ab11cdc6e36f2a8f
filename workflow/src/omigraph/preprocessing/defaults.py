"""Defaults that both the library and the rules' estimates need."""

from collections.abc import Mapping
from typing import Any

TOP_VARIANCE = 2000
MIN_OVERLAP = 0.5


def top_variance(options: Mapping[str, Any], kind: str | None, off: bool = False) -> int | None:
    """How many features a view keeps; None or 0 for all. `off` drops only the default."""
    return options.get("top_variance", None if off or kind == "genotype" else TOP_VARIANCE)
