"""False discoveries under random clusters, and the time of pathway scores beside gseapy's ssGSEA.

python -m benchmarks.pathways [DATA]

With DATA, the clusters are drawn on the real breast tumours of DATA/mixed/BRCA too.
"""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from omigraph.core.randomness import generator
from omigraph.data.dataset import Dataset
from omigraph.statistics.meaning.description import Describer, with_gene_sets

SEEDS = 100


def simulated(samples: int = 120, sets: int = 20, size: int = 15, others: int = 100) -> Dataset:
    """Each set's genes correlate at 0.5, and mutations gather in the same samples."""
    rng = generator(0, "pathways")
    shared = np.repeat(rng.normal(size=(samples, sets)), size, axis=1)
    values = np.hstack([shared, np.zeros((samples, others))])
    rna = pd.DataFrame(values + rng.normal(size=values.shape)).add_prefix("g")
    burden = rng.gamma(1, 0.08, (samples, 1))
    mutated = pd.DataFrame(rng.random((samples, 100)) < burden, dtype=float).add_prefix("g")
    members = {f"set {n:02}": list(rna.columns[n * size : (n + 1) * size]) for n in range(sets)}
    return with_gene_sets(Dataset({"rna": rna, "mutations": mutated}), {"rna": members})


def false_alarms(data: Dataset, seeds: Iterable[int]) -> pd.Series:
    """The share of random clusterings with any finding at 5%, which under this null is the FDR."""
    describe, rows = Describer(data, most_markers=1), []
    for seed in seeds:
        rng = generator(seed, "random clusters")
        shares = rng.dirichlet(np.full(2 + seed % 5, 3))
        tables = describe(pd.Series(rng.choice(len(shares), len(data), p=shares), data.ids)).tables
        rows.append({name: tables[name]["q"].min() < 0.05 for name in ("pathways", "mutations")})
        best = tables["markers"].groupby("view")["fdr"].min() < 0.05
        rows[-1] |= best.add_prefix("markers of ").to_dict()
    return pd.DataFrame(rows).mean()


def breast(folder: Path) -> Dataset:
    names = ("expression", "copy_number", "mutations")
    views = {n: pd.read_table(folder / f"mixed/BRCA/{n}.tsv.gz", index_col=0).T for n in names}
    lines = (folder / "gene_sets/hallmark.gmt").read_text().splitlines()
    sets = {name: genes for name, _, *genes in (line.split("\t") for line in lines)}
    return with_gene_sets(Dataset(views), {"expression": sets})


def seconds(samples: int, sets: int) -> tuple[float, float]:
    """CPU time of our scores and of gseapy's, for 20,000 genes and sets of 100, after imports."""
    import gseapy  # Only this comparison needs it: pip install gseapy

    data = simulated(samples, sets, 100, 20_000 - 100 * sets)
    genes, members = data.views["rna"].T, data.matrices[1].gene_sets
    times = [time.process_time()]
    Describer(data)
    times.append(time.process_time())
    gseapy.ssgsea(genes, members, threads=1)
    return times[1] - times[0], time.process_time() - times[1]


if __name__ == "__main__":
    print("simulated", false_alarms(simulated(), range(SEEDS)), sep="\n")
    for folder in sys.argv[1:]:
        print("breast tumours", false_alarms(breast(Path(folder)), range(SEEDS)), sep="\n")
    print("500 samples, 50 sets: {:.1f} s against gseapy's {:.1f} s".format(*seconds(500, 50)))
