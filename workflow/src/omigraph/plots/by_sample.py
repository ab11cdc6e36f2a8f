"""What the figures with a column for each sample share: their tables, order and top tracks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from omigraph.plots.style import colours as default_colours
from omigraph.plots.style import short
from omigraph.plots.tracks import MOST_TRACKS, TRACK_INCHES, Key, draw_tracks
from omigraph.statistics.names import group_name

ROW_INCHES = 0.105
MOST_PIXELS = 1200  # More samples than this are blended to the figure's resolution.


def group_column(table: pd.DataFrame) -> str:
    """Subtypes' tables have `cluster`, and those of classes have `class`."""
    return "class" if "class" in table else "cluster"


def by_view(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The columns named `view: feature`, as a table of features for each view."""
    views = dict.fromkeys(name.partition(": ")[0] for name in table if ": " in name)
    return {
        view: table.loc[:, table.columns.str.startswith(f"{view}: ")].rename(
            columns=lambda name: name.partition(": ")[2]
        )
        for view in views
    }


def track_inches(variables: pd.DataFrame | None) -> tuple[float, float]:
    """The height of the tracks, and roughly that of their legend."""
    count = min(1 + (0 if variables is None else len(variables.columns)), MOST_TRACKS)
    return TRACK_INCHES * count, 1.3


def group_tracks(
    axes: Axes,
    table: pd.DataFrame,
    variables: pd.DataFrame | None,
    colours: Mapping[Any, str] | None,
    names: Mapping[Any, str] | None,
) -> dict[str, Key]:
    """The groups of the table's samples, over the `variables`, which are indexed by sample."""
    groups = table[group_column(table)]
    palette = colours or default_colours(sorted(groups.unique()))
    title = "Class" if groups.name == "class" else "Subtype"
    tracks = (pd.DataFrame() if variables is None else variables).reindex(table["sample"])
    tracks = tracks.rename(columns={title: f"{title} (given)"})
    tracks.insert(0, title, [group_name(group, names) for group in groups])
    shown = {group_name(group, names): colour for group, colour in palette.items()}
    return draw_tracks(axes, tracks, {title: shown})


def feature_rows(
    axes: Axes, pixels: np.ndarray, view: str, part: pd.DataFrame, groups: pd.Series, **style: Any
) -> Any:
    """One view's image, with its features named and white lines between the groups."""
    blend = "none" if len(part) <= MOST_PIXELS else "antialiased"
    image = axes.imshow(pixels, aspect="auto", interpolation=blend, **style)
    edges = np.flatnonzero(groups.to_numpy()[1:] != groups.to_numpy()[:-1]) + 0.5
    axes.vlines(edges, -0.5, len(part.columns) - 0.5, "white", linewidth=1.2)
    axes.set_yticks(range(len(part.columns)), [short(name, 30) for name in part], size=6)
    axes.set(xticks=[], frame_on=False)
    axes.tick_params(length=0, pad=2)
    axes.set_title(short(view, 60), loc="left", size=7.5, weight="bold", pad=2)
    return image
