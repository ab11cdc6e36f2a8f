"""Permutation of cluster labels, and Besag and Clifford's sequential p-value.

A permutation hands the labels to the samples, sorted by outcome, one at a time. Before sample i,
let L[g] count the remaining labels of clusters 0..g. The log-rank, chi-square and Kruskal-Wallis
statistics are all functions of weighted sums of L over the samples, so no permuted array is ever
stored, and many permutations advance side by side in the processor's vector lanes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from omigraph.core.compiled import kernel
from omigraph.core.parallel import thread_count, thread_map
from omigraph.core.randomness import generator

CAP = 1_000_000
ENOUGH = 200

_LANES = 512


def affordable_cap(samples: int) -> int:
    """A million permutations up to 1,000 samples, a tenth up to 10,000, and beyond that 20,000.

    The p-value is valid under any cap. A lower one only raises the least p that can be shown.
    """
    return CAP if samples <= 1000 else CAP // 10 if samples <= 10_000 else CAP // 50


@dataclass(frozen=True)
class Tally:
    """What to add up along a permutation; each array has one entry per sample i of n.

    sums[slot[i], g] += linear[i] L[g]; for h <= g, pairs[g, h] += paired[i] L[h] (n - i - L[g]).
    Both leave out the last cluster, whose L is n - i in any case, and have one permutation per
    position of their last axis.
    """

    slot: np.ndarray
    linear: np.ndarray
    paired: np.ndarray

    def observed(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sums and pairs of the permutation that gives `labels` (0..k-1)."""
        below = labels[:, None] <= np.arange(labels.max())
        left = np.cumsum(below[::-1], axis=0)[::-1].astype(float)
        sums = np.zeros((self.slot.max() + 1, left.shape[1]))
        np.add.at(sums, self.slot, self.linear[:, None] * left)
        above = np.arange(len(labels), 0, -1)[:, None] - left
        return sums[..., None], np.einsum("i,ig,ih->gh", self.paired, above, left)[..., None]

    def permuted(self, sizes: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sums and pairs of one random permutation per column of `states`."""
        bounds = np.cumsum(sizes)[:-1].astype(np.int32)
        sums = np.zeros((self.slot.max() + 1, len(bounds), states.shape[1]))
        side = len(bounds) if self.paired.any() else 0
        pairs = np.zeros((side, side, states.shape[1]))
        states = np.ascontiguousarray(states)
        _tally(states, bounds, self.slot, self.linear, self.paired, sums, pairs)
        return sums, pairs


def random_states(rng: np.random.Generator, size: int) -> np.ndarray:
    """A generator state for each permutation. The same state always gives the same one."""
    return rng.integers(2**32, size=(4, size), dtype=np.uint32)


@kernel()
def _tally(
    states: np.ndarray,
    bounds: np.ndarray,
    slot: np.ndarray,
    linear: np.ndarray,
    paired: np.ndarray,
    sums: np.ndarray,
    pairs: np.ndarray,
) -> None:
    total, cuts = len(slot), len(bounds)
    s0 = np.empty(_LANES, np.uint32)
    s1 = np.empty(_LANES, np.uint32)
    s2 = np.empty(_LANES, np.uint32)
    s3 = np.empty(_LANES, np.uint32)
    drawn = np.empty(_LANES, np.int32)
    left = np.empty((cuts, _LANES), np.int32)
    for start in range(0, states.shape[1], _LANES):
        lanes = min(_LANES, states.shape[1] - start)
        for j in range(lanes):
            s0[j], s1[j] = states[0, start + j], states[1, start + j]
            s2[j], s3[j] = states[2, start + j], states[3, start + j]
            for g in range(cuts):
                left[g, j] = bounds[g]
        for i in range(total):
            remaining = total - i
            if linear[i]:
                weight = linear[i]
                for g in range(cuts):
                    into = sums[slot[i], g, start:]
                    for j in range(lanes):
                        into[j] += weight * left[g, j]
            if paired[i]:
                weight = paired[i]
                for g in range(cuts):
                    for h in range(g + 1):
                        into = pairs[g, h, start:]
                        for j in range(lanes):
                            into[j] += weight * left[h, j] * np.int32(remaining - left[g, j])
            # xoshiro128+ (Blackman and Vigna), scaled to one of the remaining labels.
            for j in range(lanes):
                a, b = s0[j], s1[j]
                c, d = np.uint32(s2[j] ^ a), np.uint32(s3[j] ^ b)
                drawn[j] = (np.uint32(a + s3[j]) * np.uint32(remaining)) >> 32
                s0[j], s1[j] = a ^ d, b ^ c
                s2[j], s3[j] = c ^ (b << 9), (d << 11) | (d >> 21)
            for g in range(cuts):
                for j in range(lanes):
                    left[g, j] -= drawn[j] < left[g, j]


def sequential_p(
    reaching: Callable[[np.random.Generator, int], np.ndarray],
    cap: int,
    enough: int | None,
    seed: int,
    batch: int = 4096,
) -> tuple[float, int, int]:
    """The p-value, the permutations drawn, and how many of them reached the observed statistic.

    `reaching(rng, size)` says which of `size` new permutations reach it. Drawing stops at the
    `enough`-th that does, with p = enough / drawn, or at `cap`, with p = (reached + 1) / (cap + 1).
    Batches have fixed sizes and seeds, so that threads change nothing.
    """

    def draw(number: int) -> np.ndarray:
        return reaching(generator(seed, "permutation", number), min(batch, 512 << min(number, 3)))

    numbers, drawn, reached = count(), 0, 0
    while drawn < cap:
        width = thread_count() * (4 if drawn > 16 * batch else 1)
        hits = np.concatenate(thread_map(draw, islice(numbers, width)))[: cap - drawn]
        places = np.flatnonzero(hits)
        if enough is not None and reached + len(places) >= enough:
            drawn += int(places[enough - reached - 1]) + 1
            return enough / drawn, drawn, enough
        drawn, reached = drawn + len(hits), reached + len(places)
    return (reached + 1) / (cap + 1), cap, reached
