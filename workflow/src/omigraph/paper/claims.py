"""The papers' checkable claims, each with a verdict that follows from the results."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Claim:
    """What a paper says, and what its method as published gave on `data`.

    `holds` is None where the data cannot test the claim. `default` is the same measurement for
    omigraph's default method, and `rule` says what it takes for the claim to hold.
    """

    claim: str
    published: str
    measured: str
    data: str
    holds: bool | None
    default: str = ""
    rule: str = ""

    @property
    def verdict(self) -> str:
        """The verdict in words."""
        if self.holds is None:
            return "not testable on these data"
        return "reproduced" if self.holds else "not reproduced"


def claims_table(paper: str, claims: Iterable[Claim]) -> pd.DataFrame:
    """One row for each of the paper's claims."""
    columns = ("claim", "published", "measured", "data", "verdict", "default", "rule")
    rows = [{"paper": paper} | {name: getattr(c, name) for name in columns} for c in claims]
    return pd.DataFrame(rows)
