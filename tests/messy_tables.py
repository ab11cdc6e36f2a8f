"""Seeded clean tables, and the same with annotation columns and header rows added."""

import numpy as np
import pandas as pd

WORDS = [
    "liver", "lung", "brain", "heart", "kidney", "skin", "blood", "colon", "bone", "muscle",
    "Alice", "Bob", "HeLa", "Jurkat", "blank", "pool", "control", "treated",
]  # fmt: skip
NAMES = {
    "numbered": lambda rng, n: [f"S{i}" for i in range(n)],
    "two groups": lambda rng, n: [f"{('ctrl', 'case')[2 * i // n]}_{i}" for i in range(n)],
    "paired": lambda rng, n: [f"P{i // 2}_{('pre', 'post')[i % 2]}" for i in range(n)],
    "random": lambda rng, n: [rng.bytes(6).hex() for _ in range(n)],
    "words": lambda rng, n: rng.choice(WORDS, n, replace=False).tolist(),
    "one apart": lambda rng, n: [*(f"run{i}" for i in range(n - 1)), "reference"],
}
VALUES = {
    "scores": lambda rng, level, shape: rng.normal(size=shape),
    "logs": lambda rng, level, shape: 8 + 2 * level + rng.normal(size=shape),
    "counts": lambda rng, level, shape: rng.poisson(
        np.exp(4 + level + rng.normal(0, 0.5, shape)) * rng.uniform(1, 3, shape[1])
    ),
    "betas": lambda rng, level, shape: 1 / (1 + np.exp(-2 * level - rng.normal(size=shape))),
    "intensities": lambda rng, level, shape: np.exp(15 + level + rng.normal(0, 0.6, shape)),
}
# Some of these names say what they are, and some do not.
ANNOTATIONS = {
    "q-value": lambda rng, n: rng.uniform(0, 0.05, n),
    "log2FoldChange": lambda rng, n: rng.normal(size=n),
    "Mol. weight [kDa]": lambda rng, n: rng.uniform(10, 200, n),
    "tss_distance": lambda rng, n: rng.integers(-5000, 5000, n),
    "hg19": lambda rng, n: np.sort(rng.integers(1e5, 1e8, n)),
    "exons": lambda rng, n: rng.integers(1, 30, n),
    "row": lambda rng, n: np.arange(n),
    "build": lambda rng, n: np.full(n, 37),
    "biotype": lambda rng, n: rng.choice(["coding", "lncRNA"], n),
    "Entrez": lambda rng, n: rng.integers(1, 9999, n),
    "comment": lambda rng, n: np.full(n, ""),
}
HEADERS = {
    "group": lambda rng, n: rng.choice(["case", "control"], n),
    "unit": lambda rng, n: np.full(n, "mg/L"),
    "Label": lambda rng, n: rng.integers(0, 2, n),
    "Batch": lambda rng, n: rng.integers(1, 4, n),
    "Age": lambda rng, n: rng.integers(30, 80, n),
}


def clean(rng):
    """Features in rows."""
    shape = rng.choice([20, 60, 300]), rng.integers(6, 17)
    values = VALUES[rng.choice(list(VALUES))](rng, rng.normal(size=(shape[0], 1)), shape)
    samples = NAMES[rng.choice(list(NAMES))](rng, shape[1])
    return pd.DataFrame(values.round(4), [f"g{n}" for n in range(shape[0])], samples, float)


def messy(table, rng):
    """The table's text, with one to three columns at its ends and up to two more header rows."""
    cells = table.astype(object)
    for name in rng.choice(list(ANNOTATIONS), rng.integers(1, 4), replace=False):
        cells.insert(rng.choice([0, cells.shape[1]]), name, ANNOTATIONS[name](rng, len(cells)))
    added = {
        name: pd.Series(HEADERS[name](rng, table.shape[1]), table.columns, object)
        for name in rng.choice(list(HEADERS), rng.integers(0, 3), replace=False)
    }
    head, body = cells.to_csv(sep="\t", index_label="feature").split("\n", 1)
    rows = pd.DataFrame(added).T.reindex(columns=cells.columns).to_csv(sep="\t", header=False)
    return f"{head}\n{rows}{body}"
