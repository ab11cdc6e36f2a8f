"""Nested subtypes: a binary tree whose splits are made one at a time."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

Kind = Literal["distinct", "graded"]


@dataclass(frozen=True)
class Split:
    """How `node` divides. `p` is that of its gap test, or NaN; `gain` is a share of the signal."""

    node: int
    kind: Kind
    p: float
    gain: float


@dataclass(frozen=True)
class Hierarchy:
    """The root is node 1. The split that makes level k gives the nodes 2k - 2 and 2k - 1.

    `leaves` holds each sample's finest node, and `memberships` has a column for each node. Gaps
    were sought in the `tested_views`.
    """

    splits: tuple[Split, ...]
    leaves: np.ndarray
    memberships: np.ndarray
    tested_views: tuple[str, ...]

    @property
    def ks(self) -> range:
        """The levels."""
        return range(2, len(self.splits) + 2)

    @property
    def n_distinct(self) -> int:
        """The number of groups with a gap between them; 1 on a continuum."""
        return 1 + sum(split.kind == "distinct" for split in self.splits)

    @property
    def parents(self) -> np.ndarray:
        """By node; 0 for the root."""
        return np.r_[0, 0, np.repeat([split.node for split in self.splits], 2)]

    def level(self, k: int) -> np.ndarray:
        """Each sample's node at level k, or at the finest that there is."""
        top = np.arange(len(self.parents))
        for node, parent in list(enumerate(self.parents))[2 * k :]:
            top[node] = top[parent]
        return top[self.leaves]

    def members(self) -> np.ndarray:
        """Samples x nodes: whether the sample lies in the node."""
        inside = self.leaves[:, None] == np.arange(len(self.parents))
        for node, parent in reversed(list(enumerate(self.parents))):
            inside[:, parent] |= inside[:, node]
        return inside[:, 1:]

    def rows(self, rows: np.ndarray) -> "Hierarchy":
        """The same tree for some samples, which may repeat."""
        return replace(self, leaves=self.leaves[rows], memberships=self.memberships[rows])
