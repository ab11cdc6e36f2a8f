"""Figs. 2, 4 and 5: memberships, the combination of dendrograms, and the two measures."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from omigraph.graphs.closure import dendrogram
from omigraph.paper.fhclust.examples import VARIANCES, two_variances
from omigraph.paper.figures import publish
from omigraph.plots.style import INK, PALETTE
from omigraph.subtype.published.authors import FHClustAuthors
from omigraph.subtype.published.paper import FHClustPaper, consensus

INVENTED = "Illustration with invented values"
# Fig. 4's inputs: the distances s1-s2, s1-s3, s1-s4, s2-s3, s2-s4 and s3-s4.
HIERARCHIES = {
    "(a) View 1": [0.2, 0.5, 0.8, 0.5, 0.8, 0.8],
    "(b) View 2": [0.4, 0.4, 0.9, 0.3, 0.9, 0.9],
    "(c) View 3": [0.3, 0.7, 0.7, 0.7, 0.7, 0.6],
}


def draw(folder: Path, seed: int) -> None:
    """Write fig2, fig4 and fig5."""
    publish(*_memberships(), folder / "fig2", "Fig. 2. Hard and fuzzy categories", INVENTED)

    inputs = {name: 1 - squareform(distances) for name, distances in HIERARCHIES.items()}
    relations = {**inputs, "(d) Combined": consensus(inputs.values())}
    trees = {name: dendrogram(relation) for name, relation in relations.items()}
    figure, table = _dendrograms(trees, ["s1", "s2", "s3", "s4"])
    for axes in figure.axes:
        axes.set(ylim=(0, 1), ylabel="1 - similarity")
    publish(figure, table, folder / "fig4", "Fig. 4. Combining dendrograms", INVENTED)

    views = two_variances(seed, 0)
    for_panels = {
        "(a) Euclidean": FHClustPaper(2, similarity="euclidean"),
        "(b) Lukasiewicz": FHClustPaper(2),
        "(c) Lukasiewicz, authors' script": FHClustAuthors(2),
    }
    trees = {}
    for name, model in for_panels.items():
        picture = model.partition(views).picture
        assert picture is not None and picture.linkage is not None
        trees[name] = picture.linkage
    patients = [f"{'A' if v == 1 else 'B'}{place + 1}" for place, v in enumerate(VARIANCES)]
    title = "Fig. 5. Crisp and fuzzy dendrograms: group A has variance 1, group B 0.5"
    publish(*_dendrograms(trees, patients), folder / "fig5", title, True)


def _memberships() -> tuple[Figure, pd.DataFrame]:
    x = np.linspace(0, 10, 501)
    high = {"hard": (x >= 5).astype(float), "fuzzy": np.interp(x, [3, 7], [0, 1])}
    figure = Figure(figsize=(8, 3.4))
    table = pd.DataFrame({"symptom": x})
    for axes, letter, (kind, degree) in zip(figure.subplots(1, 2), "ab", high.items(), strict=True):
        for risk, y, colour in (("low", 1 - degree, PALETTE[0]), ("high", degree, PALETTE[5])):
            table[f"{kind}_{risk}"] = y
            axes.plot(x, y, color=colour, label=f"{risk} risk")
            axes.fill_between(x, y, color=colour, alpha=0.15, linewidth=0)
        axes.set(title=f"({letter}) {kind.title()}", xlabel="Symptom severity", ylabel="Membership")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    return figure, table


def _dendrograms(
    trees: Mapping[str, np.ndarray], patients: Sequence[str]
) -> tuple[Figure, pd.DataFrame]:
    """A panel per tree, and the heights at which patients join."""
    figure = Figure(figsize=(10, 3.6))
    rows = []
    for axes, (name, tree) in zip(figure.subplots(1, len(trees)), trees.items(), strict=True):
        hierarchy.dendrogram(
            tree, labels=patients, ax=axes, leaf_font_size=8, link_color_func=lambda _: INK
        )
        axes.set(title=name, xlabel="Patient", ylabel="Height of the merge")
        pairs = zip(combinations(patients, 2), hierarchy.cophenet(tree), strict=True)
        rows += [(name, *pair, height) for pair, height in pairs]
    return figure, pd.DataFrame(rows, columns=["panel", "first", "second", "height"])
