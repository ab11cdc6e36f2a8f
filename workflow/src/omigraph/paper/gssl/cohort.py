"""The cohort behind Figs. 4-7: the user's, or a simulation in place of the restricted MCIC data.

Each view has a hidden score of its own, in which patients lie SEPARATION standard deviations above
controls: known exactly, one score would classify 77% rightly, and all three 90%. A few features
follow that score, on top of noise and of factors unrelated to diagnosis.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from scipy.special import expit, ndtri

from omigraph.core.errors import InputError, listing
from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.paper.claims import Claim
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared, all_samples, load_views
from omigraph.reading import annotations
from omigraph.subtype.baselines.projection import kmeans

VIEWS = {"snp": "SNP", "fmri": "fMRI", "methylation": "methylation"}
PATIENTS, CONTROLS = 80, 104
REGIONS, AFFECTED_REGIONS = 116, 14
SEPARATION = 1.5
LOADING = 0.5
AFFECTED_SHARE = 0.02
_FEATURES = {"snp": 20_000, "methylation": 5000}
_RADII_MM, _VOXEL_MM = np.array([68, 88, 60]), 7


@dataclass(frozen=True)
class Cohort:
    """`views` keep all features, as in the paper; `filtered` are those that the default takes.

    `planted` names the regions that a simulation gave an effect.
    """

    name: str
    simulated: bool
    views: Sequence[Prepared]
    filtered: Sequence[Prepared]
    labels: pd.Series
    clinical: pd.DataFrame
    planted: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        place = f"Dataset {self.name!r}, which paper.gssl.dataset names,"
        if self.labels.nunique() != 2:
            raise InputError(
                f"{place} has the classes {listing(self.labels.dropna().unique())}. The paper "
                "compares patients with controls: choose a `label` with two classes."
            )
        if not self.view("fmri").groups:
            raise InputError(f"{place} has no regions in its view 'fmri'. Give that view an atlas.")

    def view(self, name: str) -> Prepared:
        return next(view for view in self.views if view.name == name)

    @property
    def data(self) -> str:
        """How a claim names the cohort."""
        return f"{self.name} (simulated)" if self.simulated else self.name

    @property
    def note(self) -> str | bool:
        """What a figure says under its title."""
        return "Simulated data, not the MCIC cohort" if self.simulated else False

    def about_schizophrenia(self, claim: Claim) -> Claim:
        """A claim about the real cohort, and not about the method, which no simulation can test."""
        return replace(claim, holds=None) if self.simulated else claim


def load_cohort(files: Mapping[str, Any], dataset: Mapping[str, Any]) -> Cohort:
    """A user's dataset. `files` names its `sheet`, and its views with `all` and `top` features."""
    views = load_views(files["all"])
    sheet = annotations.load_sheet(files["sheet"]).reindex(all_samples(views))
    return Cohort(
        dataset["name"],
        bool(dataset["simulated"]),
        views,
        load_views(files["top"]),
        sheet[dataset["label"]],
        annotations.variables(sheet, dataset["clinical"]),
    )


def simulated_cohort(seed: int, reduced: bool = False) -> Cohort:
    """80 patients and 104 controls. Age and sex follow the paper's summary, and affect nothing."""
    rng = generator(seed, "imaging cohort")
    ill = rng.permutation(PATIENTS + CONTROLS) < PATIENTS
    samples = np.array([f"sim{number + 1:03}" for number in range(len(ill))])

    def signal(affected: np.ndarray, noise: np.ndarray) -> np.ndarray:
        score = SEPARATION * (ill - ill.mean()) + rng.standard_normal(len(ill))
        nuisance = rng.standard_normal((len(ill), 5)) @ rng.normal(0, 0.1, (5, len(affected)))
        return noise + nuisance + LOADING * np.outer(score, affected)

    def molecular(name: str) -> tuple[np.ndarray, np.ndarray]:
        count = _FEATURES[name] // (5 if reduced else 1)
        affected = (rng.random(count) < AFFECTED_SHARE) * rng.choice([-1, 1], count)
        names = np.array([f"{name}{number + 1:05}" for number in range(count)])
        return names, signal(affected, rng.standard_normal((len(ill), count)))

    loci, liability = molecular("snp")
    minor = rng.uniform(0.1, 0.5, len(loci))  # Genotypes in Hardy-Weinberg proportions.
    alleles = sum(liability > ndtri(share) for share in ((1 - minor) ** 2, 1 - minor**2))
    sites, level = molecular("methylation")
    inside, voxels, regions = _atlas(rng)
    planted = sorted(rng.choice(np.unique(regions), AFFECTED_REGIONS, replace=False))
    smooth = gaussian_filter(rng.standard_normal((len(ill), *inside.shape)), (0, 0.6, 0.6, 0.6))
    contrast = signal(np.isin(regions, planted), smooth[:, inside] / smooth.std())
    groups = {str(name): list(voxels[regions == name]) for name in np.unique(regions)}
    views = [
        View("fmri", samples, voxels, contrast, groups=groups),
        View("methylation", samples, sites, expit(rng.normal(0, 1.5, len(sites)) + level / 4)),
        View("snp", samples, loci, np.asarray(alleles, np.int8), "genotype"),
    ]
    clinical = {
        "age": np.where(
            ill, rng.normal(33.75, 10.55, len(ill)), rng.normal(32.37, 11.06, len(ill))
        ),
        "sex": np.where(rng.random(len(ill)) < np.where(ill, 60 / 80, 66 / 104), "male", "female"),
    }
    return Cohort(
        "SNP, fMRI and methylation",
        True,
        [prepare(view, all_features=True) for view in views],
        [prepare(view) for view in views],
        pd.Series(np.where(ill, "patient", "control"), samples),
        pd.DataFrame(clinical, samples),
        [str(name) for name in planted],
    )


def _atlas(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An ellipsoid's mask, and its voxels' names and regions, mirrored left to right."""
    axes = [(np.arange(-count, count) + 0.5) * _VOXEL_MM for count in _RADII_MM // _VOXEL_MM + 1]
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    inside = ((grid / _RADII_MM) ** 2).sum(axis=-1) <= 1
    points = grid[inside]
    half, mirror = np.unique(np.c_[abs(points[:, 0]), points[:, 1:]], axis=0, return_inverse=True)
    parcels = kmeans(half, REGIONS // 2, rng, 1)[0][mirror]
    sides = np.where(points[:, 0] < 0, "L", "R")
    regions = [
        f"Parcel {parcel + 1:02} {side}" for parcel, side in zip(parcels, sides, strict=True)
    ]
    return inside, np.array([f"{x:g},{y:g},{z:g}" for x, y, z in points]), np.array(regions)
