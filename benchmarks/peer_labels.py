"""How closely `snf` and `nemo` reproduce the clusters of SNFtool 2.3.1 and NEMO in R."""

from pathlib import Path

import pandas as pd

from benchmarks.cohorts import TCGA, dataset_config
from omigraph.data.view import View
from omigraph.preprocessing.filters import MAX_MISSING
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.settings import SubtypeSettings


def agreement(data: Path, reference: Path) -> pd.DataFrame:
    """A row per cohort and method. `reference` holds peer-labels/<cohort>.tsv."""
    rows = []
    for cohort in TCGA:
        views = _as_given_to_r(data, cohort)
        peers = pd.read_csv(reference / "peer-labels" / f"{cohort}.tsv", sep="\t", index_col=0)
        for method, theirs in peers.items():
            ours = SubtypeSettings().subtyper(method).cluster(views)
            ari = adjusted_rand(ours.labels, theirs[ours.samples].to_numpy())
            rows.append((cohort, method, ours.k, theirs.nunique(), ari))
    return pd.DataFrame(rows, columns=["cohort", "method", "k", "k_in_r", "ari"])


def _as_given_to_r(data: Path, cohort: str) -> list[Prepared]:
    """The R runs filled gaps with the feature's mean, where the workflow asks the neighbours."""
    views = []
    for name, options in dataset_config(data, cohort)["views"].items():
        frame = pd.read_csv(options["path"], sep="\t", index_col=0).T
        frame = frame.loc[:, frame.isna().mean() <= MAX_MISSING]
        values = frame.mask(frame.isna(), frame.mean(), axis=1).to_numpy(float)
        names = frame.index.to_numpy(str), frame.columns.to_numpy(str)
        views.append(prepare(View(name, *names, values), options))
    return views
