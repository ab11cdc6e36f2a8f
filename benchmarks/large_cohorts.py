"""Simulated cohorts as files, at the sizes that people bring. Each writer returns its config."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import yaml
from pyarrow import csv
from scipy.special import expit

from benchmarks.speed import estimators
from omigraph.simulate import cohort

ANNOTATIONS = {
    "samples": "samples.csv",
    "label": "label",
    "survival": {"time": "time", "event": "event"},
    "clinical": ["age", "sex", "stage"],
}
# The MCIC cohort of the GSSL paper: subjects, SNPs, methylation sites and a grid of 3 mm.
PATIENTS, CONTROLS, SNPS, SITES, GRID = 80, 104, 722_177, 27_508, (53, 63, 46)


def write_text(names: pd.Index, columns: pd.Index, values: np.ndarray, file: Any) -> None:
    """Append rows of comma-separated text, under a header if the file is still empty."""
    table = pa.table([pa.array(names), *values.T], ["id", *columns])
    csv.write_csv(table, file, csv.WriteOptions(include_header=not file.tell()))


def tall(folder: Path, samples: int) -> dict[str, Any]:
    """Three views of 2,000 features, four groups, survival and 10% labels."""
    given = estimators.simulated(samples)
    for name, view in given.views.items():
        with (folder / f"{name}.csv").open("wb") as file:
            write_text(view.index, view.columns, view.to_numpy().round(3), file)
    given.samples.to_csv(folder / "samples.csv")
    views = {name: {"path": f"{name}.csv"} for name in given.views}
    return {"datasets": {"simulated": {**ANNOTATIONS, "simulated": True, "views": views}}}


def wide(folder: Path, samples: int = 500, probes: int = 450_000) -> dict[str, Any]:
    """Methylation's beta values with probes in rows. Each of four groups shifts 2% of them."""
    table, rng = cohort(samples, 4, {"unused": 2}).samples, np.random.default_rng(0)
    groups = pd.factorize(table["subtype"])[0]
    with (folder / "methylation.csv").open("wb") as file:
        for names in np.array_split([f"cg{n:08}" for n in range(probes)], probes // 10_000):
            shifts = (rng.random((len(names), 4)) < 0.02) * rng.choice([-0.6, 0.6], (len(names), 4))
            noise = rng.normal(rng.normal(0, 2, (len(names), 1)), 0.5, (len(names), samples))
            write_text(
                pd.Index(names), table.index, expit(noise + shifts[:, groups]).round(4), file
            )
    table.to_csv(folder / "samples.csv")
    views = {"methylation": {"path": "methylation.csv", "transform": "logit"}}
    return {"datasets": {"simulated": {**ANNOTATIONS, "simulated": True, "views": views}}}


def imaging(folder: Path) -> dict[str, Any]:
    """The files that config/mcic.yaml names. Patients differ in four regions of a made-up atlas."""
    import bed_reader
    import nibabel

    rng, files = np.random.default_rng(0), folder / "data/mcic"
    ill = rng.permutation(PATIENTS + CONTROLS) < PATIENTS
    ids = pd.Index([f"sim{number:03}" for number in range(len(ill))], name="subject")
    (files / "contrasts").mkdir(parents=True)
    atlas, affine = np.zeros(GRID, np.int16), np.diag([3.0, 3, 3, 1])
    affine[:3, 3] = -78, -112, -50
    inside = atlas[7:47, 9:54, 8:38]
    inside[:] = (np.arange(inside.size) * 116 // inside.size + 1).reshape(inside.shape)
    nibabel.save(nibabel.Nifti1Image(atlas, affine), files / "aal.nii.gz")
    (files / "aal.nii.txt").write_text("".join(f"{n} Region_{n}_L\n" for n in range(1, 117)))
    for subject, shift in zip(ids, 0.5 * ill, strict=True):
        contrast = rng.normal(shift * np.isin(atlas, [10, 40, 70, 100])).astype(np.float32)
        nibabel.save(nibabel.Nifti1Image(contrast, affine), files / f"contrasts/{subject}.nii.gz")
    counts = rng.binomial(2, rng.uniform(0.05, 0.5, SNPS), (len(ids), SNPS)).astype(np.int8)
    places = np.arange(SNPS)
    variants = {"chromosome": places * 22 // SNPS + 1, "bp_position": places * 1000 + 1}
    bed_reader.to_bed(files / "genotypes.bed", counts, {"iid": ids, **variants})
    sites = pd.DataFrame(rng.beta(2, 2, (SITES, len(ids))).round(4), columns=ids)
    sites.add_prefix("cg", axis=0).to_csv(files / "methylation.tsv", sep="\t", index_label="site")
    table = pd.DataFrame({"diagnosis": np.where(ill, "SZ", "HC")}, ids)
    table = table.assign(age=rng.normal(33, 10, len(ids)), sex=rng.choice(["F", "M"], len(ids)))
    table.to_csv(files / "subjects.tsv", sep="\t")
    return yaml.safe_load((Path(__file__).parents[1] / "config/mcic.yaml").read_text())
