"""Effects in a view of brain images: by region, and as maps on the images' own grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from omigraph.data.view import View
from omigraph.statistics.meaning.contrast import Contrast
from omigraph.statistics.meaning.measured import Measured

COLUMNS = {
    "brain_regions": [
        "view", "cluster", "rank", "region", "features", "effect", "rms_effect", "peak_effect",
        "peak", "descriptive",
    ],
    "brain_maps": ["view", "cluster", "content", "file"],
}  # fmt: skip


def brain_tables(
    view: Measured, contrast: Contrast
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """The tables, and NIfTI images by file name: each group's effects and its regions' ranks.

    Regions are ranked by the root mean square of their voxels' Cohen's d.
    """
    name, regions, rows, images = view.view.name, [], [], {}
    for number, group in enumerate(contrast.groups, 1):
        effects = pd.Series(contrast.effect[number - 1], view.features)
        table = _regions(effects, view.annotation("region"))
        regions.append(table.assign(view=name, cluster=group, descriptive=view.descriptive))
        if "voxel" in view.view.annotation:
            volume = np.zeros(view.view.grid["shape"], np.float32)
            volume[tuple(view.annotation("voxel").T)] = effects.fillna(0)
            own = {"effect": _image(view.view, volume)}
        else:
            own = {"effect": _region_map(view.view, table.set_index("region")["effect"])}
        if "atlas" in view.view.grid:
            own["region rank"] = _region_map(view.view, table.set_index("region")["rank"])
        for content, image in own.items():
            images[file := f"{name}-{content.replace(' ', '-')}-{number}.nii.gz"] = image
            rows.append({"view": name, "cluster": group, "content": content, "file": file})
    return {"brain_regions": pd.concat(regions), "brain_maps": pd.DataFrame(rows)}, images


def accuracy_maps(views: Sequence[View], regions: pd.DataFrame) -> dict[str, Any]:
    """By view, an image of each region's rank in a classifier's `regions` table, best first."""
    ranked = {view.name: regions.loc[regions["view"] == view.name, "region"] for view in views}
    return {
        view.name: _region_map(view, pd.Series(range(1, len(order) + 1), order))
        for view in views
        if "atlas" in view.grid and len(order := ranked[view.name])
    }


def _region_map(view: View, values: pd.Series) -> Any:
    """A NIfTI image in which each region of the view's atlas holds its value, and all else 0."""
    by_code = np.r_[0, values.reindex(view.grid["regions"]).fillna(0)].astype(np.float32)
    return _image(view, by_code[view.grid["atlas"]])


def _image(view: View, volume: np.ndarray) -> Any:
    import nibabel  # Only images need it.

    image = nibabel.Nifti1Image(volume, view.grid["affine"])
    image.header.set_xyzt_units("mm")
    return image


def _regions(effects: pd.Series, region: np.ndarray) -> pd.DataFrame:
    known = pd.DataFrame({"effect": effects, "square": effects**2, "region": region}).dropna()
    table = known.groupby("region", as_index=False).agg(
        features=("effect", "size"),
        effect=("effect", "mean"),
        rms_effect=("square", lambda squares: squares.mean() ** 0.5),
        peak=("square", "idxmax"),
    )
    table = table.sort_values("rms_effect", ascending=False, kind="stable")
    return table.assign(peak_effect=table["peak"].map(effects), rank=np.arange(len(table)) + 1)
