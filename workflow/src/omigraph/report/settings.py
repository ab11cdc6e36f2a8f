"""The config's section `report`."""

from dataclasses import dataclass

from omigraph.core.settings import setting


@dataclass(frozen=True)
class ReportSettings:
    """What the pages and the workbook hold."""

    sample_ids: bool = setting(
        True,
        "`false` leaves sample ids, and every table with a row per sample, out of the pages and "
        "the workbook, for sharing",
    )
