"""What every subtyping method takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from omigraph.preprocessing.prepared import Prepared

MAX_K = 15
SHOWN = 300


@dataclass(frozen=True)
class Picture:
    """What the heat map draws: the similarity among at most SHOWN samples.

    `rows` are positions in the clustering's samples. `linkage` is SciPy's, over those rows; a
    method without a dendrogram leaves it out.
    """

    rows: np.ndarray
    similarity: np.ndarray
    linkage: np.ndarray | None = None


@dataclass(frozen=True)
class Clustering:
    """A partition of `samples`, which are sorted.

    `labels` are any integers; `numbered` turns them into 1..k. `criterion` maps each k that was
    tried to the value called `criterion_name`. `memberships` has a column per label, ascending.
    `k_reason` says why k was chosen, where that is not just the criterion's best value.
    """

    samples: np.ndarray
    labels: np.ndarray
    criterion: dict[int, float] = field(default_factory=dict)
    criterion_name: str = ""
    memberships: np.ndarray | None = None
    picture: Picture | None = None
    k_reason: str = ""

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(np.unique(self.labels))

    def labels_of(self, samples: np.ndarray) -> np.ndarray:
        """The labels of some of the samples."""
        return self.labels[np.searchsorted(self.samples, samples)]

    def numbered(self) -> "Clustering":
        """With clusters 1..k, largest first; of equal ones, that with the first sample."""
        _, first, codes, sizes = np.unique(
            self.labels, return_index=True, return_inverse=True, return_counts=True
        )
        order = np.lexsort((first, -sizes))
        memberships = None if self.memberships is None else self.memberships[:, order]
        return replace(self, labels=np.argsort(order)[codes] + 1, memberships=memberships)


class Method(Protocol):
    """The function `cluster` in a method's module.

    `views` are sorted by name and, unless the method takes partial cohorts, hold the same samples.
    `k` is at most the number of samples; None lets the method choose. `settings` is the `subtype`
    section of the config, and may lack any key.
    """

    def __call__(
        self, views: Sequence[Prepared], k: int | None, settings: Mapping[str, Any], seed: int
    ) -> Clustering: ...


def candidates(samples: int, settings: Mapping[str, Any]) -> range:
    """The k that a method may choose from: each leaves two samples per cluster on average."""
    return range(2, max(2, min(settings.get("max_k", MAX_K), samples // 2)) + 1)
