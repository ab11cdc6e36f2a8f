"""Each group's effects, drawn on a standard brain."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from omigraph.plots.style import PAGE_INCHES, short, styled
from omigraph.statistics.names import group_name

SHOWN = 0.05


@styled()
def brain_maps(maps: Mapping[Any, Any], names: Mapping[Any, str] | None = None) -> Figure:
    """By group, a NIfTI image of Cohen's d in MNI space, or its path.

    Three slices through each peak show the strongest twentieth of the voxels. Of two groups only
    the first is drawn, since the other is its mirror image.
    """
    from nilearn import image, plotting  # slow to import

    images = {group_name(group, names): image.load_img(own) for group, own in maps.items()}
    if len(images) == 2:
        images = {" against ".join(short(name, 30) for name in images): next(iter(images.values()))}
    limit = max(np.abs(own.get_fdata()).max() for own in images.values()) or 1
    columns = 1 if len(images) < 3 else 2 if len(images) < 9 else 3
    rows, row_inches = math.ceil(len(images) / columns), 0.25 + 2.3 / columns
    figure = Figure((PAGE_INCHES, height := rows * row_inches + 0.55))
    figure.set_layout_engine("none")
    for place, (title, own) in enumerate(images.items()):
        sizes = np.abs(own.get_fdata())
        peak = (own.affine @ [*np.unravel_index(sizes.argmax(), sizes.shape), 1])[:3]
        least = np.quantile(sizes[sizes > 0], 1 - SHOWN) if sizes.any() else 1
        left, top = place % columns / columns + 0.01, 1 - place // columns * row_inches / height
        box = left, top - row_inches / height, 1 / columns - 0.02, (row_inches - 0.25) / height
        plotting.plot_stat_map(
            own,
            cut_coords=peak,
            figure=figure,
            axes=figure.add_axes(box),
            threshold=0.999 * least,
            vmax=limit,
            symmetric_cbar=True,
            cmap="RdBu_r",
            colorbar=False,
            annotate=False,
            draw_cross=False,
            black_bg=False,
            resampling_interpolation="nearest",
        ).annotate(positions=False, size=6)
        where = ", ".join(f"{round(mm)}" for mm in peak)
        size = 10 - 1.2 * columns
        figure.text(
            left,
            top - 0.2 / height,
            f"{short(title, 70 // columns - 5)}: peak at {where} mm",
            size=size,
        )
    bar = figure.add_axes((0.35, 0.38 / height, 0.3, 0.08 / height))
    scale = figure.colorbar(
        ScalarMappable(Normalize(-limit, limit), "RdBu_r"), bar, orientation="horizontal"
    )
    scale.set_label("Cohen's d, in the strongest 5% of voxels", size=7)
    scale.ax.tick_params(labelsize=6.5)
    scale.outline.set_visible(False)
    return figure
