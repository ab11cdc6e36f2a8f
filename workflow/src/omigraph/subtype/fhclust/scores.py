"""A view as robust principal components, and the say that it earns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from omigraph.core.linalg import pca
from omigraph.core.parallel import blocks, thread_map
from omigraph.core.randomness import subsample
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.fhclust.partition import between

CLIP = 3  # standard deviations
OUTLYING = 25  # A sample's mean square, as a multiple of the median sample's.
FEW_FEATURES = 10
CORROBORATION = 20
BLOCK_CELLS = 2**20


@dataclass(frozen=True)
class Scores:
    """A row for each sample of the cohort, which is 0 unless the view is `present`.

    Components of independent noise would have at most the variance `edge`. A view that is not
    `testable` has gaps by construction.
    """

    name: str
    values: np.ndarray
    present: np.ndarray
    edge: float
    weight: float
    testable: bool

    def rows(self, rows: np.ndarray) -> "Scores":
        """Some samples, on the same axes."""
        return replace(self, values=self.values[rows], present=self.present[rows])

    def signal(self) -> np.ndarray:
        """The present samples, with each component cut to the variance that exceeds the noise."""
        values = self.values[self.present]
        return values * np.sqrt(np.maximum(1 - self.edge / (values.var(axis=0) + 1e-12), 0))


def explained(
    views: Sequence[Scores], signals: Sequence[np.ndarray], labels: np.ndarray
) -> np.ndarray:
    """By view, the share of its signal that lies between the groups; -1 labels no group."""
    shares = []
    for view, signal in zip(views, signals, strict=True):
        own = labels[view.present]
        shares.append(between(signal[own >= 0], own[own >= 0]) / (np.square(signal).sum() + 1e-12))
    return np.array(shares)


def within(views: Sequence[Scores], rows: np.ndarray) -> list[Scores]:
    """The views that vary among some samples, turned to those samples' own principal axes."""
    turned = []
    for view in (view.rows(rows) for view in views):
        if view.present.sum() > 2:
            own = pca(view.values[view.present], view.values.shape[1], iterations=None).scores
            values = np.zeros((len(rows), own.shape[1]), np.float32)
            values[view.present] = own
            if own[:, 0].std() > 1e-4:
                turned.append(replace(view, values=values))
    return turned


def view_scores(view: Prepared, samples: np.ndarray, landmarks: np.ndarray, count: int) -> Scores:
    """The view for the cohort's `samples`. Those at the positions `landmarks` set every scale."""
    present = np.isin(samples, view.samples)
    own = np.isin(view.samples, samples[landmarks])
    known = view.values[own if own.sum() > 2 else subsample(len(own), len(landmarks))]
    if view.kind == "similarity":  # Its coordinates are principal axes, mostly of noise.
        found, weight, testable = view.values[:, :count], 1.0, False
        edge = float(np.quantile(found.var(axis=0), 0.75)) * (found.shape[1] > FEW_FEATURES)
    else:
        found, edge, weight, testable = _components(view.values, known, count)
    values = np.zeros((len(samples), found.shape[1]), np.float32)
    values[present] = found
    weight = weight if view.weight is None else view.weight
    return Scores(view.name, values, present, edge, weight, testable)


def _components(
    values: np.ndarray, known: np.ndarray, count: int
) -> tuple[np.ndarray, float, float, bool]:
    n, width = known.shape
    centre, gain = _robust_scale(known)
    repeats, support = _repeats(np.clip((known[subsample(n, 256)] - centre) * gain, -CLIP, CLIP))
    independent = float((1 / repeats).sum())
    # Far-apart groups make features repeat one another too. So a block of repeats keeps enough say
    # to stand above noise, and more if other features bear it out.
    kept = np.maximum(2 * (1 + (independent / n) ** 0.5) ** 2, CORROBORATION * support)
    say = np.sqrt(np.minimum(kept / repeats, 1))

    def clipped(rows: np.ndarray) -> np.ndarray:
        scores = rows - centre
        scores *= gain
        np.clip(scores, -CLIP, CLIP, out=scores)
        scores *= say.astype(np.float32)
        return scores

    # A sample's overall level reflects depth or purity, unless it holds most of the variance.
    known = clipped(known)
    damping = 1 - known.mean(axis=1).std() / np.sqrt(known.var(axis=0).mean() + 1e-12)

    def levelled(scores: np.ndarray) -> np.ndarray:
        scores -= damping * scores.mean(axis=1, keepdims=True)
        return scores

    components = pca(levelled(known), count)
    found = components.scores
    if len(values) > n:
        axes, mean = components.axes, components.mean
        spans = blocks(len(values), BLOCK_CELLS // width)
        found = np.concatenate(
            thread_map(lambda s: (levelled(clipped(values[s])) - mean) @ axes, spans)
        )
    variances, spreads = components.squares / n, known.var(axis=0)
    edge = _noise_edge(variances, float(spreads.sum()), n, width)
    ordered = np.sort(values[subsample(len(values), 256)][:, subsample(width, 100)], axis=0)
    coarse = np.median((np.diff(ordered, axis=0) > 0).sum(axis=0)) < min(10, n / 3)
    if coarse:  # Clipping shrinks rare features, which would let common ones pass for signal.
        edge = max(edge, float(spreads.max() ** 0.5 + (spreads.sum() / n) ** 0.5) ** 2)
    strong = np.maximum(variances - edge, 0).sum() / (edge + 1e-12)
    weight = np.clip(strong, 0.1, 1) * independent / (independent + FEW_FEATURES)
    # The steps of a few coarse features, or of a few loci, are gaps of their own.
    stepped = coarse and independent < np.clip(width / 2, 50, 200)
    return found, edge, float(weight), not stepped


def _robust_scale(known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's centre and inverse spread, once extreme samples and values are held back.

    Extremes have squeezed the z-scores of all the others.
    """
    squares = np.einsum("ij,ij->i", known, known)
    usual = known[squares <= OUTLYING * np.median(squares)]
    centre, spread = usual.mean(axis=0), usual.std(axis=0)
    for _ in range(2):
        np.clip(usual, centre - CLIP * spread, centre + CLIP * spread, out=usual)
        centre, spread = usual.mean(axis=0), usual.std(axis=0)
    varies = spread > 1e-4 * np.abs(centre) + 1e-9
    # What varies only in the extreme samples keeps its z-scores.
    return centre, 1 / np.where(varies, spread, 1)


def _repeats(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each feature, how many say the same, and how many merely agree with it.

    Features repeat one another in part from |r| = 0.85 and in full from 0.95, and agree from 0.5.
    """
    units = values - values.mean(axis=0)
    units /= np.linalg.norm(units, axis=0) + 1e-12
    width = units.shape[1]
    compared = subsample(width, np.clip(8_000_000 // width, 128, 2000))
    others = units[:, compared]

    def count(span: slice) -> np.ndarray:
        sizes = np.abs(units[:, span].T @ others)
        rows, columns = np.divmod(np.flatnonzero(sizes > 0.5), len(compared))
        shares = np.clip((sizes[rows, columns] - 0.85) / 0.1, 0, 1)
        other = rows + span.start != compared[columns]
        return np.array([np.bincount(rows, w * other, len(sizes)) for w in (shares, shares == 0)])

    repeats, support = np.hstack(thread_map(count, blocks(width, 256))) * width / len(compared)
    return 1 + repeats, support


def _noise_edge(variances: np.ndarray, total: float, n: int, width: int) -> float:
    """Marchenko and Pastur's edge. A handful of features cannot show where it is."""
    strong, edge = 0, 0.0
    for _ in range(4 * (width > FEW_FEATURES)):
        noise = (total - variances[:strong].sum()) / ((n - strong) * (width - strong))
        edge = max(float(noise) * (n**0.5 + width**0.5) ** 2, 0)
        strong = min(int((variances > edge).sum()), min(n, width) // 2)
    return edge
