"""The classification tasks, in a half that guided the design of GSSL and a half that did not."""

from functools import cache
from pathlib import Path

import pandas as pd

from benchmarks.cohorts import TCGA
from omigraph import Dataset, Preprocessor
from omigraph.classify.splits import Split, label_share
from omigraph.classify.validation.study import Study
from omigraph.preprocessing.prepared import Prepared, all_samples

NINE = ("BIC", "GBM", "AML", "SARC", "OV", "schizophrenia_fnc", "rosmap", "uci_digits", "mice_hs")
DESIGN = ("BRCA", "COAD", "LIHC", "sorlie", "lymphoma")
CONFIRMATION = (
    "tumour_types", "KIRC", "SKCM", "breast_tcga", "asthma_snp", "golub", "chowdary", "shipp",
    "khan", "glioma", "stemcells", "body_sites",
)  # fmt: skip
# Those with over 300 labelled samples, less asthma_snp, where there is next to nothing to find.
LARGE = ("BIC", "uci_digits", "mice_hs", "BRCA", "tumour_types")

LABELS = {name: entry[2] for name, entry in TCGA.items()} | {"BRCA": "pam50"}


@cache
def load(data: Path, name: str, column: str | None = None) -> tuple[list[Prepared], Study]:
    """The labelled samples of classes with 15 or more (10 beyond the nine tasks).

    Of rosmap, only the training rows.
    """
    (folder,) = data.glob(f"*/{name}")
    table = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)
    if name == "rosmap":
        table = table[table["split"] == "train"]
    labels = table[column or LABELS.get(name, "label")].dropna().astype(str).rename(index=str)
    labels = labels[labels.map(labels.value_counts()) >= (15 if name in NINE else 10)]
    transforms = dict(zip(("expression", "mirna"), TCGA.get(name, ()), strict=False))
    frames, options = {}, {}
    for path in sorted(folder.glob("*.tsv.gz")):
        view, frame = path.name.split(".")[0], pd.read_csv(path, sep="\t", index_col=0).T
        frames[view] = frame[frame.index.isin(labels.index)]
        options[view] = {
            "transform": "clr" if name == "body_sites" else transforms.get(view, "none")
        }
    views = Preprocessor(top_variance=None, n_jobs=1).fit(Dataset(frames, options=options)).views_
    return views, Study.of(labels.reindex(all_samples(views)), repeats=1)


def splits(name: str, study: Study, share: float) -> list[Split]:
    """Stratified splits that all methods share. A large task has large test sets, and needs few."""
    repeats = 20 if name in NINE else 5 if len(study.y) > 900 else 10
    return label_share(study.y, share, range(101, 101 + repeats), study.seed)
