"""The consensus heat map, under its dendrogram and tracks of clinical variables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import FigureBase
from matplotlib.patches import Patch

from omigraph.plots.style import CLASS_PALETTE, INK, PALE, colours, short

CONSENSUS_SIZE = 8.6, 6.4
MOST_TRACKS = 8
LEGEND_ROWS = 44
SHADES = 24  # Few shades make a small file.

Key = list[tuple[str, Any]]


def consensus_map(
    figure: FigureBase,
    consensus: pd.DataFrame,
    merges: pd.DataFrame,
    cluster_colours: Mapping[Any, str],
    tracks: pd.DataFrame,
) -> None:
    """`tracks` is indexed by sample; its float columns are drawn as numbers."""
    n, clusters = len(consensus), consensus["cluster"]
    strips = {"Cluster": _categories(clusters, cluster_colours)}
    for name, values in tracks.dropna(axis=1, how="all").iloc[:, :MOST_TRACKS].items():
        shown = values.reindex(consensus["sample"])
        strips[f" {name}"] = (
            _numbers(shown) if values.dtype == float else _categories(shown, level_colours(values))
        )
    heights = [0.9 if len(merges) else 0.01, 0.17 * len(strips), 4]
    tree, bars, heat = figure.subplots(3, height_ratios=heights)
    _dendrogram(tree, merges, n)
    bars.imshow([pixels for pixels, _ in strips.values()], aspect="auto", interpolation="none")
    bars.hlines(np.arange(len(strips) - 1) + 0.5, -0.5, n - 0.5, color="white", linewidth=1.5)
    bars.set_yticks(range(len(strips)), [short(name, 20) for name in strips], size=8)
    bars.set(xticks=[], frame_on=False)
    bars.tick_params(length=0)
    _number_clusters(bars, clusters.to_numpy(), cluster_colours)

    similarity = consensus.iloc[:, 2:].to_numpy(float)
    # The diagonal and a few twins would otherwise take most of the scale.
    low, high = np.quantile(similarity[~np.eye(n, dtype=bool)], [0.01, 0.99])
    shades = colormaps["Blues"].resampled(SHADES)
    image = heat.imshow(similarity, shades, aspect="auto", interpolation="none", clim=(low, high))
    heat.set(xticks=[], yticks=[], xlabel=f"{n:,} samples", ylabel="The same samples")
    heat.spines[:].set(visible=True, color=PALE)
    scale = figure.colorbar(image, heat.inset_axes((-0.14, 0, 0.025, 0.4)), ticklocation="left")
    scale.set_label("Similarity", size=8)
    scale.ax.tick_params(labelsize=7.5)
    scale.outline.set_visible(False)
    _legend(figure, {name: key for name, (_, key) in strips.items()})


def level_colours(values: pd.Series) -> dict[str, str]:
    """A colour for each level, by its sorted place. Past the palette, for the commonest."""
    common = values.dropna().astype(str).value_counts().sort_index().nlargest(len(CLASS_PALETTE))
    return colours(sorted(common.index), CLASS_PALETTE)


def _categories(values: pd.Series, palette: Mapping[Any, str]) -> tuple[np.ndarray, Key]:
    painted = ["white" if pd.isna(value) else palette.get(value, PALE) for value in values]
    key: Key = [(str(level), colour) for level, colour in palette.items() if colour in painted]
    key += [("other", PALE)] * (PALE in painted)
    return np.array([to_rgb(colour) for colour in painted]), key


def _numbers(values: pd.Series) -> tuple[np.ndarray, Key]:
    low, high = values.min(), values.max()
    greys = colormaps["Greys"].with_extremes(bad="white")
    pixels = greys(0.15 + 0.85 * (values.to_numpy() - low) / (high - low or 1))[:, :3]
    return pixels, [(f"{low:,.4g}", greys(0.15)), (f"{high:,.4g}", greys(1.0))]


def _dendrogram(axes: Axes, merges: pd.DataFrame, n: int) -> None:
    nodes, lines = [(float(leaf), 0.0) for leaf in range(n)], []
    for merge in merges.itertuples():
        left, right = nodes[int(merge.left)], nodes[int(merge.right)]
        lines.append([left, (left[0], merge.height), (right[0], merge.height), right])
        nodes.append(((left[0] + right[0]) / 2, merge.height))
    axes.add_collection(LineCollection(lines, color=INK, linewidth=0.6))
    axes.set(xlim=(-0.5, n - 0.5), ylim=(0, 1.03 * max(y for _, y in nodes) or 1))
    axes.set_axis_off()


def _number_clusters(axes: Axes, clusters: np.ndarray, palette: Mapping[Any, str]) -> None:
    """Write the cluster's number on each run of samples that has room for it."""
    for run in np.split(np.arange(len(clusters)), np.flatnonzero(np.diff(clusters)) + 1):
        if len(run) >= 0.04 * len(clusters):
            cluster = clusters[run[0]]
            ink = "white" if np.dot(to_rgb(palette[cluster]), [0.3, 0.6, 0.1]) < 0.55 else "black"
            axes.text(run.mean(), 0.05, str(cluster), color=ink, size=8, ha="center", va="center")


def _legend(figure: FigureBase, keys: Mapping[str, Key]) -> None:
    """As many whole keys as fit in two columns."""
    parts: list[Key] = [[]]
    for name, key in keys.items():
        if len(parts) == 1 and len(parts[0]) + len(key) >= LEGEND_ROWS:
            parts.append([])
        if len(parts[-1]) + len(key) < LEGEND_ROWS:
            parts[-1] += [(name, "none"), *key]
    rows, columns = max(map(len, parts)), len(parts)
    entries = [entry for part in parts for entry in part + [("", "none")] * (rows - len(part))]
    legend = figure.legend(
        [Patch(color=colour) for _, colour in entries],
        [short(text, 22 if columns == 1 else 18) for text, _ in entries],
        loc="outside right upper",
        ncols=columns,
        fontsize=7.5,
        handlelength=1,
        labelspacing=0.3,
        columnspacing=0.8,
    )
    for text, (_, colour) in zip(legend.get_texts(), entries, strict=True):
        text.set_fontweight("bold" if colour == "none" else "normal")
