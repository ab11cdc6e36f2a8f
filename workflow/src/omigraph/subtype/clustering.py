"""What every subtyping method gives."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from omigraph.subtype.hierarchy import Hierarchy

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
    `k_reason` says why k was chosen, where that is not just the criterion's best value. If there is
    a `hierarchy`, the labels are one of its levels.
    """

    samples: np.ndarray
    labels: np.ndarray
    criterion: dict[int, float] = field(default_factory=dict)
    criterion_name: str = ""
    memberships: np.ndarray | None = None
    picture: Picture | None = None
    k_reason: str = ""
    hierarchy: Hierarchy | None = None
    view_weights: dict[str, float] = field(default_factory=dict)

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(np.unique(self.labels))

    def labels_of(self, samples: np.ndarray) -> np.ndarray:
        """The labels of some of the samples."""
        return self.labels[np.searchsorted(self.samples, samples)]

    def with_copies(self, originals: pd.Series) -> "Clustering":
        """For the index of `originals`, where each sample has the place of the one it copies."""
        samples, picture = originals.index.to_numpy(str), self.picture
        rows = np.searchsorted(self.samples, originals.to_numpy(str))
        return replace(
            self,
            samples=samples,
            labels=self.labels[rows],
            memberships=None if self.memberships is None else self.memberships[rows],
            hierarchy=self.hierarchy and self.hierarchy.rows(rows),
            picture=picture
            and replace(picture, rows=samples.searchsorted(self.samples[picture.rows])),
        ).numbered()

    def numbered(self) -> "Clustering":
        """With clusters 1..k, largest first; of equal ones, that with the first sample."""
        labels, order = _by_size(self.labels)
        memberships = None if self.memberships is None else self.memberships[:, order]
        return replace(self, labels=labels, memberships=memberships)

    def levels(self) -> np.ndarray:
        """A column of such numbers for each level of the hierarchy; none without one."""
        tree = self.hierarchy
        levels = [_by_size(tree.level(k))[0] for k in tree.ks] if tree else []
        return np.array(levels, int).reshape(-1, len(self.samples)).T


def _by_size(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, first, codes, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((first, -sizes))
    return np.argsort(order)[codes] + 1, order
