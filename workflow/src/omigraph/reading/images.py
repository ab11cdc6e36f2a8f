"""Brain maps in NIfTI or Analyze format, one per subject, as voxels or as region means."""

import re
from collections.abc import Mapping
from typing import Any

import nibabel
import numpy as np
from nibabel.orientations import io_orientation, ornt_transform

from omigraph.core.errors import InputError
from omigraph.reading.formats import require_files
from omigraph.reading.layout import split
from omigraph.reading.numbers import missing_numbers
from omigraph.reading.raw import Raw, require_size
from omigraph.reading.text import lines, reading


def read_images(view: Mapping[str, Any]) -> Raw:
    """Voxels are named by their coordinates in millimetres, and grouped by the `atlas`.

    A voxel that any subject lacks is dropped. Among new samples it stays, as a missing value, so
    that a subject's features do not depend on who else is in the batch. Zero is how most programs
    write a mask, so it is missing, but in maps of 0 and 1 or where the view sets `missing`.
    """
    files = require_files(view)
    if view.get("region_means") and "atlas" not in view:
        raise InputError(f"View {view['name']!r}: `region_means` needs an `atlas`. Add one.")
    first = _volume(next(iter(files)))
    regions = _atlas_on(first, view["atlas"]) if "atlas" in view else np.ones(first.shape, int)
    inside = regions > 0
    require_size(view["path"], len(files), int(inside.sum()))
    values = np.stack([_on_grid(path, first, next(iter(files)))[inside] for path in files])
    zeros_are_data = all(np.isin(row[np.isfinite(row)], (0, 1)).all() for row in values)
    codes = missing_numbers(view) if "missing" in view else [] if zeros_are_data else [0]
    finite = np.isfinite(values) & ~np.isin(values, codes)
    values[~finite] = np.nan
    keep = finite.any(axis=0) if view["new"] else finite.all(axis=0)
    if "atlas" not in view and not view["new"]:
        keep &= values.any(axis=0)
    if not keep.any():
        raise InputError(
            f"{view['path']}: no voxel has a value in every subject's map and lies in a region. "
            "Check that the maps and the atlas are in one space. If zero is a value, as in "
            "thresholded maps, set `missing: []`."
        )
    lacking = (finite.any(axis=0) & ~finite.all(axis=0)).sum()
    notes = [f"{lacking:,} voxels lack a value in some subjects."]
    values, regions, atlas = values[:, keep], regions[inside][keep], regions
    labels = _labels(view.get("atlas_labels"), np.unique(regions))
    members = {name: regions == code for code, name in labels.items()}
    grid = {"shape": np.array(first.shape), "affine": first.affine}
    about = {"voxel": np.argwhere(inside)[keep]}
    if "atlas" in view:
        order = np.array(list(labels))
        numbered = np.where(np.isin(atlas, order), order.searchsorted(atlas) + 1, 0)
        grid |= {"atlas": numbered.astype(np.int32), "regions": np.array(list(members), str)}
        about["region"] = grid["regions"][order.searchsorted(regions)]
    if view.get("region_means"):
        names, about = grid["regions"], {"region": grid["regions"]}
        means = [np.nanmean(values[:, at], axis=1, dtype=float) for at in members.values()]
        values, groups = np.column_stack(means), {name: [name] for name in members}
    else:
        points = nibabel.affines.apply_affine(first.affine, about["voxel"])
        names = np.array(["{:g} {:g} {:g}".format(*point) for point in points.round(1) + 0.0], str)
        groups = {name: names[at].tolist() for name, at in members.items() if "atlas" in view}
    samples, known = np.array(list(files.values()), str), {"columns": about}
    return Raw(
        values, samples, names, "rows", annotation=known, groups=groups, grid=grid, notes=notes
    )


def _volume(path: str) -> Any:
    with reading(path, "NIfTI or Analyze"):
        stored: Any = nibabel.load(path)
        if len(stored.shape) < 3 or np.prod(stored.shape[3:]) > 1:
            raise InputError(
                f"{path} has the shape {stored.shape}, not that of one volume. Give one map per "
                "subject, such as a contrast."
            )
        data = stored.get_fdata(dtype=np.float32).reshape(stored.shape[:3])
        return nibabel.Nifti1Image(data, stored.affine)


def _on_grid(path: str, first: Any, first_path: str) -> np.ndarray:
    """The map's values, with its axes in the order and direction of the first map's."""
    image = _volume(path)
    turn = ornt_transform(io_orientation(image.affine), io_orientation(first.affine))
    image = image.as_reoriented(turn)
    if image.shape != first.shape or not np.allclose(image.affine, first.affine, atol=1e-2):
        raise InputError(
            f"{path} (shape {image.shape}) is not on the grid of {first_path} (shape "
            f"{first.shape}). Normalise all maps to one template."
        )
    return np.asarray(image.dataobj)


def _atlas_on(grid: Any, path: str) -> np.ndarray:
    from nilearn.image import resample_to_img  # slow to import

    atlas = resample_to_img(_volume(path), grid, interpolation="nearest")
    codes = np.nan_to_num(np.asarray(atlas.dataobj))
    if not np.allclose(codes, np.rint(codes), atol=1e-2):
        raise InputError(f"{path} holds fractions. Give an atlas of whole region numbers.")
    return np.rint(codes).astype(int)


def _labels(path: str | None, codes: np.ndarray) -> dict[int, str]:
    """From lines of a name and one or two numbers. AAL's list has both an index and a code."""
    rows = []
    for _, line in lines(path) if path else []:
        cells = split(line, next((mark for mark in "\t,;" if mark in line), " "))
        cells = [re.sub(r"^(\d+)\.0+$", r"\1", cell) for cell in cells if cell]
        numbers = [int(cell) for cell in cells if cell.isdecimal()]
        name = next((cell for cell in cells if not cell.isdecimal()), "")
        if numbers and name:
            rows.append((numbers, name))
    tables = [{numbers[at]: name for numbers, name in rows} for at in (0, -1)]
    names = max(tables, key=lambda table: len(table.keys() & set(codes)))
    if path and not names.keys() & set(codes):
        raise InputError(
            f"{path} names none of the atlas's regions, which are numbered {codes[0]} to "
            f"{codes[-1]}. Give one region per line: its number and its name."
        )
    given = [names.get(code) or f"region {code}" for code in codes]
    return {
        code: name if given.count(name) == 1 else f"{name} {code}"
        for code, name in zip(codes, given, strict=True)
    }
