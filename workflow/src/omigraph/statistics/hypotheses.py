"""Do clusters differ in survival, in a categorical variable or in a numeric one?

Each test gives its chi-square approximation and its permutation p-value. The approximation can be
wrong by orders of magnitude when a cluster is small. Inputs are complete arrays of equal length.
With `enough=None` a test draws exactly `cap` permutations; with `cap=0`, none.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import chdtrc

from omigraph.statistics.permutation import CAP, ENOUGH, Tally, random_states, sequential_p

_SCREEN_STEPS = 24
CELLS_PER_BATCH = 2_000_000
_SAMPLES_PER_HYPERGEOMETRIC = 300  # Shuffling this many labels costs about as much as one draw.


class NotTestable(ValueError):
    """The data allow no test or estimate. The message is the reason, as the tables give it."""


@dataclass(frozen=True)
class Outcome:
    """A test's result. Where `reached` is 0, `p_permutation` is an upper bound."""

    statistic: float
    df: int
    p_asymptotic: float
    p_permutation: float
    permutations: int
    reached: int


@dataclass(frozen=True)
class Statistic:
    """A test's statistic for any clusters of the samples, once those are put in `order`.

    `value` takes the tally's sums and pairs and the clusters' sizes. `df` takes the labels.
    """

    order: np.ndarray
    tally: Tally
    value: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    df: Callable[[np.ndarray], int]

    def observed(self, labels: np.ndarray, sizes: np.ndarray) -> float:
        """The statistic of `labels`, which are 0 to k - 1 and in `order`."""
        return float(self.value(*self.tally.observed(labels), sizes)[0])

    def permuted(self, sizes: np.ndarray, states: np.ndarray) -> np.ndarray:
        """The statistic of one permutation per column of `states`."""
        return self.value(*self.tally.permuted(sizes, states), sizes)


def logrank_statistic(time: np.ndarray, event: np.ndarray) -> Statistic:
    time, event = np.asarray(time, float), np.asarray(event, bool)
    if not event.any():
        raise NotTestable("no events")
    order = np.lexsort((~event, time))
    time, event = time[order], event[order]
    _, first, run = np.unique(time, return_index=True, return_inverse=True)
    deaths, at_risk = np.bincount(run, event), len(time) - first
    paired = np.zeros(len(time))
    paired[first] = deaths * (at_risk - deaths) / np.maximum(at_risk - 1, 1) / at_risk**2
    if not paired.any():
        raise NotTestable("nobody was followed beyond an event")
    return Statistic(
        order,
        _score_tally(event - np.cumsum(deaths / at_risk)[run], paired),
        lambda sums, pairs, _: _quadratic_form(sums, pairs),
        lambda labels: len(np.unique(labels[np.flatnonzero(paired)[0] :])) - 1,
    )


def pearson_statistic(levels: np.ndarray) -> Statistic:
    codes, totals = _encode(levels, "only one level")
    slot, remaining = np.sort(codes), np.cumsum(totals[::-1])[::-1]
    return Statistic(
        np.argsort(codes),
        Tally(slot, np.diff(slot, prepend=-1).astype(float), np.zeros(len(slot))),
        lambda sums, _, sizes: _pearson(
            -np.diff(_by_cluster(sums, remaining), axis=0, append=0), totals, sizes
        ),
        lambda labels: (len(totals) - 1) * int(labels.max()),
    )


def kruskal_statistic(values: np.ndarray) -> Statistic:
    values = np.asarray(values, float)
    _, ties = np.unique(values, return_counts=True)
    if len(ties) < 2:
        raise NotTestable("only one value")
    ranks = np.repeat(np.cumsum(ties) - (ties + len(values)) / 2, ties)  # Centred mid-ranks.
    variance = ranks.var(ddof=1)
    return Statistic(
        np.argsort(values),
        _score_tally(ranks, np.zeros(len(ranks))),
        lambda sums, _, sizes: np.einsum(
            "gd,g->d", _by_cluster(sums, np.zeros(1))[0] ** 2, 1 / (sizes * variance)
        ),
        lambda labels: int(labels.max()),
    )


def logrank(
    clusters: np.ndarray,
    time: np.ndarray,
    event: np.ndarray,
    cap: int = CAP,
    seed: int = 0,
    enough: int | None = ENOUGH,
) -> Outcome:
    """The k-group log-rank test, with the full variance matrix in every permutation."""
    test = logrank_statistic(time, event)
    sizes, statistic, df = _observe(test, clusters)
    screen = None
    if cap and chdtrc(df, statistic) < 0.1:
        screen = replace(test, tally=replace(test.tally, paired=_postponed(test.tally.paired)))

    def reaching(rng: np.random.Generator, size: int) -> np.ndarray:
        states, hits = random_states(rng, size), np.ones(size, bool)
        if screen is not None:
            hits = screen.permuted(sizes, states) >= threshold(statistic)
        if hits.any():
            hits[hits] = test.permuted(sizes, states[:, hits]) >= threshold(statistic)
        return hits

    return _outcome(statistic, df, sequential_p(reaching, cap, enough, seed))


def chi_square(
    clusters: np.ndarray,
    levels: np.ndarray,
    cap: int = CAP,
    seed: int = 0,
    enough: int | None = ENOUGH,
) -> Outcome:
    """Pearson's test of independence, without continuity correction."""
    test = pearson_statistic(levels)
    sizes, statistic, df = _observe(test, clusters)
    totals = np.bincount(test.tally.slot)

    def reaching(rng: np.random.Generator, size: int) -> np.ndarray:
        if len(levels) > _SAMPLES_PER_HYPERGEOMETRIC * df:
            drawn = _pearson(_random_tables(totals, sizes, rng, size), totals, sizes)
        else:
            drawn = test.permuted(sizes, random_states(rng, size))
        return drawn >= threshold(statistic)

    batch = int(np.clip(CELLS_PER_BATCH // (len(totals) * len(sizes)), 1, 4096))
    return _outcome(statistic, df, sequential_p(reaching, cap, enough, seed, batch))


def kruskal(
    clusters: np.ndarray,
    values: np.ndarray,
    cap: int = CAP,
    seed: int = 0,
    enough: int | None = ENOUGH,
) -> Outcome:
    """The Kruskal-Wallis test, with the correction for ties."""
    test = kruskal_statistic(values)
    sizes, statistic, df = _observe(test, clusters)

    def reaching(rng: np.random.Generator, size: int) -> np.ndarray:
        return test.permuted(sizes, random_states(rng, size)) >= threshold(statistic)

    return _outcome(statistic, df, sequential_p(reaching, cap, enough, seed))


def threshold(statistic: Any) -> Any:
    """Permutations that tie with the statistic reach it, however their sums were rounded."""
    return statistic - 1e-9 * np.maximum(statistic, 1)


def _observe(test: Statistic, clusters: np.ndarray) -> tuple[np.ndarray, float, int]:
    """The clusters' sizes, their statistic and its degrees of freedom."""
    labels, sizes = _encode(np.asarray(clusters)[test.order])
    if (df := test.df(labels)) < 1:
        raise NotTestable("only one cluster was at risk when the events occurred")
    return sizes, test.observed(labels, sizes), df


def _pearson(tables: np.ndarray, totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    expected = np.outer(totals, sizes) / sizes.sum()
    return np.einsum("lgd,lg->d", (tables - expected[..., None]) ** 2, 1 / expected)


def _encode(
    groups: np.ndarray, reason: str = "only one cluster has data"
) -> tuple[np.ndarray, np.ndarray]:
    """Codes and sizes, numbered by size so that the groups' names change no random draw."""
    _, codes, sizes = np.unique(np.asarray(groups), return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise NotTestable(reason)
    order = np.argsort(sizes, kind="stable")
    return np.argsort(order)[codes], sizes[order]


def _score_tally(scores: np.ndarray, paired: np.ndarray) -> Tally:
    """Summation by parts: the sums are the total scores of clusters 0..g."""
    return Tally(np.zeros(len(scores), np.intp), np.diff(scores, prepend=0), paired)


def _by_cluster(sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Sums over clusters 0..g, and each slot's total, as one sum per cluster."""
    last = np.broadcast_to(totals[:, None, None], (len(sums), 1, sums.shape[2]))
    return np.diff(sums, axis=1, prepend=0, append=last)


def _postponed(paired: np.ndarray) -> np.ndarray:
    """Variance weights moved forward to a few event times, for a cheap bound on the statistic.

    The variance is a sum of graph Laplacians with edge weights n_g n_h, the numbers at risk, which
    only fall with time. So postponing a term lowers the variance and can only raise the statistic.
    """
    moved = np.zeros(len(paired))
    for stretch in np.array_split(np.flatnonzero(paired), _SCREEN_STEPS):
        moved[stretch[-1:]] = paired[stretch].sum()
    return moved


def _quadratic_form(sums: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """u' V^-1 u of each permutation by elimination, from V's lower triangle. Both are overwritten.

    A cluster that leaves before the first event has a zero pivot and a zero u, and adds nothing.
    """
    excess, total = sums[0], np.zeros(sums.shape[2])
    for g in range(len(excess)):
        pivot, column = np.maximum(variance[g, g], 1e-10), variance[g + 1 :, g]
        total += excess[g] ** 2 / pivot
        factors = column / pivot
        excess[g + 1 :] -= factors * excess[g]
        variance[g + 1 :, g + 1 :] -= factors[:, None] * column
    return total


def _random_tables(
    totals: np.ndarray, sizes: np.ndarray, rng: np.random.Generator, count: int
) -> np.ndarray:
    """The tables that permutations give, drawn cell by cell at a cost that is free of n."""
    tables = np.empty((len(totals), len(sizes), count), np.int64)
    left = np.repeat(sizes[:, None], count, axis=1)
    for row, total in zip(tables[:-1], totals, strict=False):
        wanted, others = np.full(count, total), left.sum(axis=0)
        for g in range(len(sizes) - 1):
            others -= left[g]
            row[g] = rng.hypergeometric(left[g], others, wanted)
            wanted -= row[g]
        row[-1] = wanted
        left -= row
    tables[-1] = left
    return tables


def _outcome(statistic: float, df: int, permuted: tuple[float, int, int]) -> Outcome:
    return Outcome(statistic, df, float(chdtrc(df, statistic)), *permuted)
