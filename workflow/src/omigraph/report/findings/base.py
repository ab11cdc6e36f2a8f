"""A finding, and the thresholds that its wording rests on."""

from dataclasses import dataclass, field
from typing import Literal

from omigraph.report.results import Row
from omigraph.report.words import p_phrase

ALPHA = 0.05


@dataclass
class Finding:
    """`lead` stands alone; `details` bear it out; `section` is where the page shows it.

    Its `tone` says that something was `found`, that `nothing` was, or gives a `warning`.
    """

    section: str
    tone: Literal["found", "nothing", "warning"]
    lead: str
    details: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)


def permutation_p(test: Row, column: str = "p_permutation") -> str:
    """A test's p, which is a bound if no permutation reached its statistic."""
    return p_phrase(test[column], test["reached"] == 0)
