"""The heat map of similarities between samples, under its dendrogram and clinical tracks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from omigraph.plots import style
from omigraph.plots.style import INK, PAGE_INCHES, PALE, styled
from omigraph.plots.tracks import MOST_TRACKS, TRACK_INCHES, draw_tracks, track_legend
from omigraph.statistics.names import group_name

SHADES = 24  # Few shades make a small file.


@styled()
def consensus_map(
    consensus: pd.DataFrame,
    dendrogram: pd.DataFrame,
    tracks: pd.DataFrame | None = None,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
) -> Figure:
    """From the tables of those names. `tracks` holds further variables, indexed by sample."""
    n, clusters = len(consensus), consensus.set_index("sample")["cluster"]
    colours = colours or style.colours(sorted(clusters.unique()))
    named = clusters.map(lambda cluster: group_name(cluster, names)).rename("Subtype")
    strips = pd.concat([named, tracks], axis=1).reindex(clusters.index)
    heights = [
        0.7 if len(dendrogram) else 0.01,
        TRACK_INCHES * min(strips.shape[1], MOST_TRACKS),
        4,
    ]
    figure = Figure((PAGE_INCHES, sum(heights) + 1.6))
    tree, bars, heat = figure.subplots(3, height_ratios=heights)
    _dendrogram(tree, dendrogram, n)
    palette = {group_name(cluster, names): colour for cluster, colour in colours.items()}
    track_legend(figure, draw_tracks(bars, strips, {"Subtype": palette}))

    similarity = consensus.iloc[:, -n:].to_numpy(float)
    # The diagonal and a few twins would otherwise take most of the scale.
    low, high = np.quantile(similarity[~np.eye(n, dtype=bool)], [0.01, 0.99])
    shades = colormaps["Blues"].resampled(SHADES)
    image = heat.imshow(similarity, shades, aspect="auto", interpolation="none", clim=(low, high))
    heat.set(xticks=[], yticks=[], xlabel="Samples", ylabel="The same samples")
    heat.spines[:].set(visible=True, color=PALE)
    scale = figure.colorbar(image, heat.inset_axes((-0.14, 0, 0.025, 0.4)), ticklocation="left")
    scale.set_label("Similarity", size=8)
    scale.ax.tick_params(labelsize=7.5)
    scale.outline.set_visible(False)
    return figure


def _dendrogram(axes: Axes, merges: pd.DataFrame, n: int) -> None:
    nodes, lines = [(float(leaf), 0.0) for leaf in range(n)], []
    for merge in merges.itertuples():
        left, right = nodes[int(merge.left)], nodes[int(merge.right)]
        lines.append([left, (left[0], merge.height), (right[0], merge.height), right])
        nodes.append(((left[0] + right[0]) / 2, merge.height))
    axes.add_collection(LineCollection(lines, color=INK, linewidth=0.6))
    axes.set(xlim=(-0.5, n - 0.5), ylim=(0, 1.03 * max(y for _, y in nodes) or 1))
    axes.set_axis_off()
