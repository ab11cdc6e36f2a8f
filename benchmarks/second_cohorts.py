"""Classes across platforms, and subtypes across the halves of a cohort.

python -m benchmarks.second_cohorts DATA [SEEDS]
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from omigraph import GSSL, Dataset, FHClust, Preprocessor, shared_features
from omigraph.classify.model import Model
from omigraph.statistics.reproducibility import NO, TOO_FEW, assessed

SURE = 0.99


def _table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0)


def colorectal(data: Path) -> dict[str, float]:
    """From TCGA's RNA counts to Oslo's arrays, against that study's own classifier."""
    folder = data / "validation/colorectal"
    tcga, oslo = (
        Dataset(
            {"expression": _table(folder / f"{name}_{values}.tsv.gz").T},
            _table(folder / f"{name}_samples.tsv"),
            {"expression": {"transform": transform}},
        )
        for name, values, transform in (("tcga", "counts", "log_cpm"), ("oslo", "arrays", "none"))
    )
    calls = GSSL().fit(shared_features(tcga, oslo), "CMS.Syn").predict_table(oslo, rescale=True)
    calls = calls.join(oslo.samples["cms_pam"].dropna(), how="inner")
    right, sure = calls["predicted"] == calls["cms_pam"], calls["confidence"] > SURE
    return {"agreement": right.mean(), "sure": sure.sum(), "sure and wrong": (sure & ~right).sum()}


def second_opinion(data: Path) -> pd.DataFrame:
    """Accuracy in rescaled cohorts by the model alone, and averaged with its graph-free refit."""

    def read(name: str) -> Dataset:
        views = {"expression": _table(data / name / "expression.tsv.gz").T}
        return Dataset(views, _table(data / name / "samples.tsv"))

    bic, brca, cells = map(read, ("tcga/BIC", "mixed/BRCA", "known/stemcells"))
    brca, study = brca[~np.isin(brca.ids, bic.ids)], cells.samples["study"]
    pairs = {
        "BIC to BRCA": (bic, brca, "pam50"),
        "BRCA to BIC": (brca, bic, "pam50"),
        "BIC's halves": (bic[::2], bic[1::2], "pam50"),
        **{f"stem cells {n}": (cells[study != n], cells[study == n], "label") for n in set(study)},
    }
    rows = {}
    for name, (training, new, label) in pairs.items():
        fitted = GSSL().fit(shared_features(training, new), label)
        (view,) = fitted.preprocessor_.set_params(rescale=True).prepare(new)
        truth = new.align(label).dropna()
        tables = (
            fitted.model_.predict_prepared({view.name: own}, view.samples).set_index("sample")
            for own in (replace(view, rescaled=False), view)
        )
        rows[name] = [(table["predicted"][truth.index] == truth).mean() for table in tables]
    return pd.DataFrame(rows, ["alone", "averaged"]).T


def breast_halves(data: Path, seeds: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The subtypes of half of BIC in the other half: as it is, and with its features shuffled."""
    folder = data / "tcga/BIC"
    names = ("expression", "methylation", "mirna")
    views = {name: _table(folder / f"{name}.tsv.gz").T for name in names}
    cohort = Dataset(views, _table(folder / "samples.tsv"))
    first, second = cohort[::2], cohort[1::2]
    clusters, steps = FHClust().fit(first).labels_, Preprocessor().fit(first)
    model = Model.of_labels(steps.views_, clusters, 0)

    def judged(new: Dataset | dict[str, pd.DataFrame], seed: int) -> pd.DataFrame:
        return assessed(model, steps.views_, clusters, steps.prepare(new), None, seed)[1]

    def shuffled(seed: int) -> dict[str, pd.DataFrame]:
        permuted = np.random.default_rng(seed).permuted
        return {
            name: pd.DataFrame(permuted(view.to_numpy(), axis=0), view.index, view.columns)
            for name, view in second.views.items()
        }

    basal = first.samples["pam50"].dropna().eq("Basal").groupby(clusters).mean().rename("basal")
    null = pd.concat(judged(shuffled(seed), seed).assign(seed=seed) for seed in range(seeds))
    return judged(second, 0).join(basal, on="cluster"), null


if __name__ == "__main__":
    data, seeds = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 100
    print(colorectal(data))
    print(second_opinion(data).round(3))
    real, null = breast_halves(data, seeds)
    print(real.to_string(index=False, float_format="{:.3g}".format))
    found = null[~null["verdict"].isin([NO, TOO_FEW])]["seed"].nunique()
    small = null[null["p"] < 0.05]["seed"].nunique()
    print(f"Of {seeds} shuffled cohorts, {found} have a subtype that reproduces even in part,")
    print(f"and {small} have one with p < 0.05.")
