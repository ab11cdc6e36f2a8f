"""The tree grows in three stages: distinct groups, their graded subtypes, and finer levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from omigraph.subtype.fhclust.discriminant import discriminate
from omigraph.subtype.fhclust.level import wanted
from omigraph.subtype.fhclust.neighbourhood import Neighbourhood
from omigraph.subtype.fhclust.parameters import TreeParameters
from omigraph.subtype.fhclust.partition import peaked
from omigraph.subtype.fhclust.scores import Scores, explained
from omigraph.subtype.hierarchy import Hierarchy, Kind, Split

SMALLEST_SHARE = 0.02
DOMINANT = 0.5


@dataclass(eq=False)
class _Node:
    """`rows` are its samples and `membership` is everyone's. `p` is that of its gap test."""

    rows: np.ndarray
    membership: np.ndarray = field(default_factory=lambda: np.empty(0))
    children: Sequence["_Node"] = ()
    p: float = math.nan


class Growth:
    """Grows a tree on the `landmarks`, and places every sample in it by discriminants."""

    def __init__(
        self, views: Sequence[Scores], landmarks: np.ndarray, parameters: TreeParameters, seed: int
    ) -> None:
        self._views, self._parameters, self._seed = views, parameters, seed
        self._n = n = len(views[0].present)
        self._is_landmark = np.isin(np.arange(n), landmarks)
        share = math.ceil(SMALLEST_SHARE * len(landmarks))
        self._least = max(min(parameters.min_size, n // 3), share)
        self._landmark_views = [view.rows(landmarks) for view in views]
        self._signals = [_held_back(view.signal()) for view in self._landmark_views]
        self._weights = np.array([view.weight for view in views])
        self._seen: dict[bytes, Neighbourhood] = {}
        self._root = _Node(np.arange(n), np.ones(n, np.float32))
        self._leaves = [self._root]
        self._splits: list[tuple[_Node, Kind]] = []

    @property
    def k(self) -> int:
        """The number of leaves so far."""
        return len(self._leaves)

    def seen(self, rows: np.ndarray) -> Neighbourhood:
        """The landmarks among some samples."""
        rows = rows[self._is_landmark[rows]]
        if (key := rows.tobytes()) not in self._seen:
            self._seen[key] = Neighbourhood(self._views, rows, self._parameters)
        return self._seen[key]

    def split_at_gaps(self, most: int, draws: int) -> None:
        """Split while there is a gap, strongest first, into at most `most` groups."""
        offers: dict[_Node, tuple[float, list[np.ndarray]]] = {}
        fresh: Sequence[_Node] = self._leaves.copy()
        while self.k < most:
            for node in fresh:
                if self._is_landmark[node.rows].sum() >= 2 * self._parameters.min_size:
                    gap = (own := self.seen(node.rows)).gap(draws)
                    node.p = gap.p
                    if gap.sides is not None:
                        offers[node] = self._offer(own.rows, gap.sides)
            if not offers:
                break
            node = max(offers, key=lambda node: offers[node][0])
            node.children = fresh = [_Node(rows) for rows in offers.pop(node)[1]]
            self._record(node, "distinct")
        if self._splits:
            # A sample on the wrong side of an early split now finds its group.
            self._settle(self._root, self._leaves, movable=True)

    def add_graded(self, most: int) -> None:
        """Divide the groups, one more part at a time, while the rule asks for more."""
        groups = self._leaves.copy()
        rows, views = [group.rows for group in groups], self._landmark_views
        labels = self._labels(rows)[self._is_landmark]
        shares = explained(views, [view.signal() for view in views], labels)
        if (shares * self._weights / self._weights.max()).max() >= DOMINANT:
            return
        distinct = total = float(np.average(self._shares(rows), weights=self._weights))
        chosen = {group: (0.0, [group.rows]) for group in groups}
        offers = {group: self._parts(group, 2) for group in groups}
        for k in range(self.k, most):
            gains = {g: offer[0] - chosen[g][0] for g, offer in offers.items() if offer}
            group = max(gains, key=gains.__getitem__, default=None)
            if group is None or not wanted(
                k, gains[group], total, distinct, self._n, self._parameters
            ):
                break
            total += gains[group]
            chosen[group] = offers[group] or chosen[group]
            offers[group] = self._parts(group, len(chosen[group][1]) + 1)
        for group, (_, parts) in chosen.items():
            if len(parts) > 1:
                self._divide(group, parts)
        while waiting := [node for node in self._leaves if node.children]:
            self._record(max(waiting, key=self._gain), "graded")

    def refine(self, most: int, needed: int) -> None:
        """Halve leaves, strongest first, up to `most`; up to `needed` however small they get."""
        offers: dict[_Node, tuple[float, list[np.ndarray]] | None] = {}
        while self.k < most:
            offers = {n: offers[n] if n in offers else self._parts(n, 2) for n in self._leaves}
            if possible := {node: offer for node, offer in offers.items() if offer}:
                node = max(possible, key=lambda node: possible[node][0])
                self._divide(node, possible[node][1])
            elif self.k < needed:
                node = max(self._leaves, key=lambda node: self._is_landmark[node.rows].sum())
                own = self.seen(node.rows)
                order = np.argsort(own.embedding.vectors[:, 0], kind="stable")
                self._divide(node, np.array_split(own.rows[order], 2))
            else:
                break
            self._record(node, "graded")

    def hierarchy(self) -> Hierarchy:
        """The tree so far."""
        nodes = [self._root]
        for node, _ in self._splits:
            nodes += sorted(node.children, key=lambda child: (-len(child.rows), child.rows[0]))
        leaves = np.zeros(self._n, int)
        for leaf in self._leaves:
            leaves[leaf.rows] = nodes.index(leaf) + 1
        splits = (Split(nodes.index(n) + 1, kind, n.p, self._gain(n)) for n, kind in self._splits)
        memberships = np.column_stack([node.membership for node in nodes])
        tested = tuple(view.name for view in self._views if view.testable)
        return Hierarchy(tuple(splits), leaves, memberships, tested)

    def _record(self, node: _Node, kind: Kind) -> None:
        self._leaves.remove(node)
        self._leaves += node.children
        self._splits.append((node, kind))

    def _parts(self, node: _Node, k: int) -> tuple[float, list[np.ndarray]] | None:
        if self._is_landmark[node.rows].sum() < k * self._least:
            return None
        labels = (own := self.seen(node.rows)).parts(k, self._least, self._seed)
        return None if labels is None else self._offer(own.rows, labels)

    def _offer(self, rows: np.ndarray, labels: np.ndarray) -> tuple[float, list[np.ndarray]]:
        """The share of the signal that lies between some groups of landmarks, and their rows."""
        parts = [rows[labels == label] for label in range(labels.max() + 1)]
        return float(np.average(self._shares(parts), weights=self._weights)), parts

    def _gain(self, node: _Node) -> float:
        shares = self._shares([child.rows for child in node.children])
        return float(np.average(shares, weights=self._weights))

    def _labels(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        """For the landmarks in the parts; -1 for every other sample."""
        labels = np.full(self._n, -1)
        for label, rows in enumerate(parts):
            labels[rows[self._is_landmark[rows]]] = label
        return labels

    def _shares(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        """By view, the share of the cohort's signal that lies between the parts."""
        labels = self._labels(parts)[self._is_landmark]
        return explained(self._landmark_views, self._signals, labels)

    def _divide(self, node: _Node, parts: Sequence[np.ndarray]) -> None:
        """Hang the parts below the node, joined in pairs by Ward's criterion."""
        leaves = [_Node(rows) for rows in parts]
        tops = leaves.copy()
        while len(tops) > 2:
            joined = (
                _Node(np.r_[a.rows, b.rows], children=(a, b)) for a, b in combinations(tops, 2)
            )
            nearest = min(joined, key=self._gain)
            tops = [top for top in tops if top not in nearest.children] + [nearest]
        node.children = tops
        self._settle(node, leaves)

    def _settle(self, top: _Node, leaves: Sequence[_Node], movable: bool = False) -> None:
        """Share out the samples and memberships of `top` among the `leaves` below it.

        Landmarks stay in their leaf, unless they are `movable`.
        """
        labels = self._labels([leaf.rows for leaf in leaves])
        found = discriminate(self._views, labels)
        known = labels >= 0
        sizes = np.bincount(found[known].argmax(axis=1), minlength=len(leaves))
        if not movable or sizes.min() < self._parameters.min_size:
            found[known] = peaked(found[known], labels[known])
        choices = found[top.rows].argmax(axis=1)
        for label, leaf in enumerate(leaves):
            leaf.rows = top.rows[choices == label]
            leaf.membership = top.membership * found[:, label]

        def gather(node: _Node) -> _Node:
            if node.children:
                first, second = map(gather, node.children)
                node.rows = np.union1d(first.rows, second.rows)
                node.membership = first.membership + second.membership
            return node

        gather(top)


def _held_back(signal: np.ndarray) -> np.ndarray:
    """Centred, with far samples drawn in, so that a few outliers hold little of the variance."""
    if not len(signal):
        return signal
    squares = np.einsum("ij,ij->i", signal, signal)[:, None]
    signal = signal / np.sqrt(squares + 3 * np.median(squares) + 1e-12)
    return signal - signal.mean(axis=0)
