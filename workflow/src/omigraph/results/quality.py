"""The tables about a cohort's inputs."""

from omigraph.results.declaration import Tables

CHECKS = Tables(
    "qc",
    {"overview": ".txt"},
    samples="Which views each sample has, whether it is `kept`, and the `reason`",
    views="Each view's size, overlap, missing values, zeros and range, and the features used",
    overview="What `check` prints",
)
DESIGN = Tables(
    "qc",
    duplicates="Each further copy of a sample, what it is a `duplicate_of`, and in which `views`",
    lookalikes="If they are many, samples as `like` others as relatives are; they share a fold",
    covariates="Each `regress_out` column: how many samples lack it, and its `treatment`",
)
