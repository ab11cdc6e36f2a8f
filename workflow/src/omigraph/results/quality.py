"""The tables about a cohort's inputs."""

from omigraph.results.declaration import Tables

CHECKS = Tables(
    "qc",
    {"overview": ".txt"},
    samples="Which views each sample has, whether it is `kept`, and the `reason`",
    views="Orientation, size, overlap, missingness and range of each view",
    overview="What `check` prints",
)
