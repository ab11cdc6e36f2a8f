"""The declaration of every result table. Targets, the report and the manual follow from it."""

from omigraph.results import classify, quality, report, reuse, statistics, subtype  # noqa: F401
from omigraph.results.declaration import DECLARED, Tables, require_declared

__all__ = ["DECLARED", "Tables", "require_declared"]
