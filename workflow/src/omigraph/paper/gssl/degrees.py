"""Fig. S2: the degrees of each view's graphs on all its features, and the range of c they give."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from omigraph.classify.published.weights import solve
from omigraph.classify.splits import Split, cross_validation
from omigraph.graphs import gaussian
from omigraph.graphs.distances import squared_euclidean
from omigraph.paper.claims import Claim
from omigraph.paper.figures import publish
from omigraph.paper.gssl.cohort import VIEWS, Cohort
from omigraph.paper.gssl.integration import CON, DSC
from omigraph.plots.style import PALETTE

_STEPS = 8  # Values of 1/c below, within and above the range.


def reproduce(cohort: Cohort, folder: Path, seed: int) -> list[Claim]:
    """The histograms show the graphs of the first of ten folds."""
    figure, tables, edges, sweeps = Figure(figsize=(10, 5.6)), [], {}, []
    for column, (name, heading) in zip(figure.subplots(2, 3).T, VIEWS.items(), strict=True):
        view = cohort.view(name)
        y = pd.factorize(cohort.labels.reindex(view.samples), sort=True)[0]
        distances = squared_euclidean(view.values).astype(float)
        splits = cross_validation(y, 10, [1], seed)
        for axes, kind, colour in zip(column, (CON, DSC), PALETTE, strict=False):
            graphs = [_graph(distances, kind, split.labelling(y)) for split in splits]
            degrees = graphs[0].sum(axis=1)
            axes.hist(degrees, bins=20, color=colour)
            axes.set(title=f"{heading}\n{kind}", xlabel="Degree", ylabel="Subjects")
            axes.xaxis.set_major_locator(MaxNLocator(4))
            rows = {"view": name, "graph": kind, "sample": view.samples, "degree": degrees}
            tables.append(pd.DataFrame(rows))
            edges[name, kind] = 100 * np.mean(graphs[0][np.triu_indices(len(y), 1)] > 0)
            sweeps.append(_sweep(graphs, splits, y))
    publish(figure, pd.concat(tables), folder / "figS2", "Fig. S2. Degrees", cohort.note)
    telling = [
        inside >= outside for inside, outside, chance in sweeps if max(inside, outside) > chance
    ]
    return [
        Claim(
            "Disconnected graphs are sparser than connected ones",
            "sparser",
            ", ".join(
                f"{VIEWS[v]} {edges[v, DSC]:.0f}% against {edges[v, CON]:.0f}%" for v in VIEWS
            )
            + " of pairs joined",
            cohort.data,
            all(edges[view, DSC] < edges[view, CON] for view in VIEWS),
            rule="fewer edges in each view",
        ),
        Claim(
            "The best 1/c lies between half the least degree and the mean of least and greatest",
            "always",
            f"in {sum(telling)} of the {len(telling)} graphs where some c beats the larger class",
            cohort.data,
            all(telling) if telling else None,
            rule="no value from a tenth of the least degree to five times the greatest does better",
        ),
    ]


def _graph(distances: np.ndarray, kind: str, y: np.ndarray) -> np.ndarray:
    if kind == CON:
        return gaussian.gaussian_graph(distances, gaussian.connected_bandwidth(distances))
    return gaussian.gaussian_graph(distances, gaussian.disconnected_bandwidth(distances, y >= 0))


def _sweep(graphs: list[np.ndarray], splits: list[Split], y: np.ndarray) -> tuple[int, int, int]:
    """Right answers at the best 1/c inside and outside the paper's range, and by the majority."""
    right = np.zeros((3, _STEPS), int)
    for graph, split in zip(graphs, splits, strict=True):
        degrees, laplacians = graph.sum(axis=1), gaussian.laplacian(graph)[None]
        low, high = degrees.min(), degrees.max()
        ends = np.array([0.1 * low, 0.5 * low, 0.5 * (low + high), 5 * high])
        targets = np.array([0.0, -1, 1])[split.labelling(y) + 1, None]
        for place, delta in np.ndenumerate(np.geomspace(ends[:-1], ends[1:], _STEPS, axis=1)):
            scores = solve(laplacians, targets, np.array([1 / delta])).scores[split.test, 0]
            right[place] += np.sum((scores > 0) == y[split.test])
    return right[1].max(), right[::2].max(), np.bincount(y[y >= 0]).max()
