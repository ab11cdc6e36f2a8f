"""The constants of the default FH-Clust. docs/benchmarks/subtyping.md shows how each matters."""

from dataclasses import dataclass

from omigraph.core.settings import setting


@dataclass(frozen=True)
class TreeParameters:
    """How the tree is grown. One setting serves every cohort."""

    n_components: int = setting(50, "Principal components kept of each view.", minimum=1)
    n_landmarks: int = setting(1500, "The most samples on which the tree is grown.", minimum=20)
    reach: float = setting(
        1 / 3, "The share of a node that is a sample's neighbours.", exclusiveMinimum=0, maximum=0.5
    )
    min_size: int = setting(5, "The fewest samples in a subtype.", minimum=2)
    alpha: float = setting(0.01, "The level of a node's gap test.", exclusiveMinimum=0, maximum=1)
    major: float = setting(
        0.6,
        "A gap counts if the groups' squared distance, averaged over the views, is this share of "
        "the variance within them.",
        minimum=0,
    )
    far: float = setting(2.0, "It also counts if that share reaches this in one view.", minimum=0)
    explained: float = setting(
        0.19, "Graded subtypes are added until they explain this share of the signal.", minimum=0
    )
    graded_size: int = setting(25, "But not so that their mean size falls below this.", minimum=1)
    strong: float = setting(
        1.25,
        "A graded subtype is also added if it explains this multiple of what a gradient would.",
        minimum=0,
    )
    weak: float = setting(
        0.4, "Last distinct splits that explain less than this multiple are left out.", minimum=0
    )
