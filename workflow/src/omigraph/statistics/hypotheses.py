"""Do clusters differ in survival, in a categorical variable or in a numeric one?

Each test gives its chi-square approximation and its permutation p-value. The approximation can be
wrong by orders of magnitude when a cluster is small. Inputs are complete arrays of equal length.
With `enough=None` a test draws exactly `cap` permutations; with `cap=0`, none.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from omigraph.statistics.permutation import CAP, ENOUGH, Tally, random_states, sequential_p

_SCREEN_STEPS = 24
_CELLS_PER_BATCH = 2_000_000
_SAMPLES_PER_HYPERGEOMETRIC = 300  # Dealing this many labels costs about as much as one draw.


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


def logrank(
    clusters: np.ndarray,
    time: np.ndarray,
    event: np.ndarray,
    cap: int = CAP,
    seed: int = 0,
    enough: int | None = ENOUGH,
) -> Outcome:
    """The k-group log-rank test, with the full variance matrix in every permutation."""
    time, event = np.asarray(time, float), np.asarray(event, bool)
    if not event.any():
        raise NotTestable("no events")
    order = np.lexsort((~event, time))
    time, event = time[order], event[order]
    labels, sizes = _encode(np.asarray(clusters)[order])
    _, first, run = np.unique(time, return_index=True, return_inverse=True)
    deaths, at_risk = np.bincount(run, event), len(time) - first
    paired = np.zeros(len(time))
    paired[first] = deaths * (at_risk - deaths) / np.maximum(at_risk - 1, 1) / at_risk**2
    if not paired.any():
        raise NotTestable("nobody was followed beyond an event")
    df = len(np.unique(labels[np.flatnonzero(paired)[0] :])) - 1
    if df < 1:
        raise NotTestable("only one cluster was at risk when the events occurred")
    scores = event - np.cumsum(deaths / at_risk)[run]
    exact = _score_tally(scores, paired)
    statistic = float(_quadratic_form(*exact.observed(labels))[0])
    threshold = _threshold(statistic)
    screen = _score_tally(scores, _postponed(paired)) if chdtrc(df, statistic) < 0.1 else None

    def reaching(rng: np.random.Generator, size: int) -> np.ndarray:
        states, hits = random_states(rng, size), np.ones(size, bool)
        if screen is not None:
            hits = _quadratic_form(*screen.dealt(sizes, states)) >= threshold
        if hits.any():
            hits[hits] = _quadratic_form(*exact.dealt(sizes, states[:, hits])) >= threshold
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
    labels, sizes = _encode(clusters)
    codes, totals = _encode(levels, "only one level")
    slot = np.sort(codes)
    tally = Tally(slot, np.diff(slot, prepend=-1).astype(float), np.zeros(len(slot)))
    expected = np.outer(totals, sizes) / len(labels)
    undealt = np.cumsum(totals[::-1])[::-1]

    def pearson(tables: np.ndarray) -> np.ndarray:
        return np.einsum("lgd,lg->d", (tables - expected[..., None]) ** 2, 1 / expected)

    def tables(sums: np.ndarray) -> np.ndarray:
        return -np.diff(_by_cluster(sums, undealt), axis=0, append=0)

    df = (len(totals) - 1) * (len(sizes) - 1)
    statistic = float(pearson(tables(tally.observed(labels[np.argsort(codes)])[0]))[0])

    def reaching(rng: np.random.Generator, size: int) -> np.ndarray:
        if len(labels) > _SAMPLES_PER_HYPERGEOMETRIC * df:
            drawn = _random_tables(totals, sizes, rng, size)
        else:
            drawn = tables(tally.dealt(sizes, random_states(rng, size))[0])
        return pearson(drawn) >= _threshold(statistic)

    batch = int(np.clip(_CELLS_PER_BATCH // expected.size, 1, 4096))
    return _outcome(statistic, df, sequential_p(reaching, cap, enough, seed, batch))


def kruskal(
    clusters: np.ndarray,
    values: np.ndarray,
    cap: int = CAP,
    seed: int = 0,
    enough: int | None = ENOUGH,
) -> Outcome:
    """The Kruskal-Wallis test, with the correction for ties."""
    values = np.asarray(values, float)
    labels, sizes = _encode(np.asarray(clusters)[np.argsort(values)])
    _, ties = np.unique(values, return_counts=True)
    if len(ties) < 2:
        raise NotTestable("only one value")
    ranks = np.repeat(np.cumsum(ties) - (ties + len(values)) / 2, ties)  # Centred mid-ranks.
    tally = _score_tally(ranks, np.zeros(len(ranks)))
    weights = 1 / (sizes * ranks.var(ddof=1))

    def spread(sums: np.ndarray) -> np.ndarray:
        return np.einsum("gd,g->d", _by_cluster(sums, np.zeros(1))[0] ** 2, weights)

    statistic = float(spread(tally.observed(labels)[0])[0])

    def reaching(rng: np.random.Generator, size: int) -> np.ndarray:
        return spread(tally.dealt(sizes, random_states(rng, size))[0]) >= _threshold(statistic)

    return _outcome(statistic, len(sizes) - 1, sequential_p(reaching, cap, enough, seed))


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
    """u' V^-1 u of each deal by elimination, from V's lower triangle. Both are overwritten.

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


def _threshold(statistic: float) -> float:
    """Permutations that tie with the statistic reach it, however their sums were rounded."""
    return statistic - 1e-9 * max(statistic, 1)


def _outcome(statistic: float, df: int, permuted: tuple[float, int, int]) -> Outcome:
    return Outcome(statistic, df, float(chdtrc(df, statistic)), *permuted)
