"""A finding, and the thresholds that its wording rests on."""

from dataclasses import dataclass, field
from typing import Literal

from omigraph.report.results import Row
from omigraph.report.words import p_phrase

ALPHA = 0.05

Tone = Literal["found", "described", "nothing", "warning"]


@dataclass
class Finding:
    """`lead` stands alone, and `details` bear it out.

    Its `tone` says that something was `found`, or only `described`, that `nothing` was found, or
    it gives a `warning`. One with a `column` is a headline: the run prints its lead, and that
    column of the table of datasets shows its `brief`, a few words over a line of small print.
    """

    tone: Tone
    lead: str
    details: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    column: str = ""
    brief: tuple[str, str] = ("", "")


def permutation_p(test: Row, column: str = "p_permutation") -> str:
    """A test's p, which is a bound if no permutation reached its statistic."""
    return p_phrase(test[column], test.get("reached") == 0)


def design_of(parts: str | None) -> str:
    """What a study's design consists of, as a table lists it, in plain words."""
    return (parts or "").replace("views present", "which measurements a sample has")
