"""What gathers all of a dataset's results."""

from omigraph.results.declaration import Tables

OVERALL = Tables(
    "",
    {"report": ".html", "tables": ".xlsx"},
    report="The dataset's own [page](report.md)",
    patients="One row per `sample`, with all that the run says of it: subtype, memberships, "
    "levels, call and risk group. A labelled sample has its commonest `held_out` call",
    tables="All tables as one workbook",
)
