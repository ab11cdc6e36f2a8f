"""A view's values as denoised memberships, and how much of them is signal."""

import numpy as np

from omigraph.core.parallel import blocks, matmul, thread_map
from omigraph.graphs.lukasiewicz import quantise
from omigraph.graphs.spectral import leading_eigenpairs
from omigraph.preprocessing.prepared import Prepared

AXES = 50
FEW_FEATURES = 10
SPAN = 8  # Memberships rise from 0 to 1 over this many standard deviations.
OUTLYING = 25  # A sample's mean square, as a multiple of the median sample's.
BLOCK = 512


def memberships(view: Prepared, marks: np.ndarray) -> tuple[np.ndarray, float]:
    """How far each sample is high in each feature, in 8 bits; and the share that is signal.

    A sample's overall level and amplitude mostly reflect depth and purity, so both are damped.
    So are the principal axes that noise alone could give. The rows `marks` set every scale.
    """
    values = view.values
    known = values[marks]
    squares = _mean_squares(known)[:, 0]
    # An extreme sample has squeezed the z-scores of all the others, so those are scaled anew.
    known = known[squares <= OUTLYING * np.median(squares)]
    centre, spread = known.mean(axis=0), known.std(axis=0)
    if view.kind == "similarity":  # Its coordinates differ in spread as they do in importance.
        spread[:] = np.sqrt(np.mean(spread**2))
    gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-4 * np.abs(centre))
    # A level that holds most of the variance, as with a few features, is signal and stays.
    removed = 1 - ((known - centre) @ gain).std() / len(gain)

    def levelled(rows: np.ndarray) -> np.ndarray:
        scores = rows - centre
        scores *= gain
        scores -= removed * scores.mean(axis=1, keepdims=True)
        return scores

    known = levelled(known)
    typical = float(np.median(_mean_squares(known)))
    # With few features the amplitude is signal too.
    cushion = typical * (0.3 + 10 / len(gain)) + 1e-12
    axes, signal = _signal_axes(known / np.sqrt(_mean_squares(known) + cushion))

    def profiles(rows: np.ndarray) -> np.ndarray:
        denoised = rows if axes is None else rows @ axes @ axes.T
        return denoised / np.sqrt(_mean_squares(denoised) + cushion)

    slope = 1 / (SPAN * float(profiles(known).std()) + 1e-12)

    def graded(rows: slice) -> np.ndarray:
        return quantise(np.clip(0.5 + slope * profiles(levelled(values[rows])), 0, 1))

    return np.concatenate(thread_map(graded, blocks(len(values), BLOCK))), signal


def _mean_squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)[:, None] / rows.shape[1]


def _signal_axes(rows: np.ndarray) -> tuple[np.ndarray | None, float]:
    """Leading principal axes A, shortened so that x A A' keeps what rises above the noise.

    Noise ends at Marchenko and Pastur's edge; the share of the kept variance that lies above it is
    also given. A handful of features cannot show where the edge is.
    """
    n, width = rows.shape
    if width <= FEW_FEATURES:
        return None, 1.0
    if width <= n:
        variances, axes = leading_eigenpairs(matmul(rows.T, rows), AXES)
    else:
        variances, scores = leading_eigenpairs(matmul(rows, rows.T), AXES)
        axes = np.linalg.qr(rows.T @ np.ascontiguousarray(scores))[0]
    total, strong = _mean_squares(rows).sum() * width, 0
    for _ in range(4):
        noise = (total - variances[:strong].sum()) / ((n - strong) * (width - strong))
        edge = max(float(noise) * (n**0.5 + width**0.5) ** 2, 1e-12)
        strong = min(int((variances > edge).sum()), min(n, width) // 2)
    kept = 1 / (1 + (edge / np.maximum(variances, 1e-3 * edge)) ** 4)
    signal = np.maximum(variances - edge, 0) @ kept / (variances @ kept + 1e-12)
    return axes * kept**0.25, float(signal)
