"""Each SNP's evidence along the genome."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from omigraph.core.randomness import subsample
from omigraph.plots.style import GREY, INK, PAGE_INCHES, PALETTE, short, styled
from omigraph.statistics.association import ALPHA

MOST_WEAK = 50_000  # Of the SNPs with p over 0.01, which merge into one band.
MOST_NAMED = 8


@styled()
def manhattan(variants: pd.DataFrame) -> Figure:
    """One view's rows of `variants`. The best lead SNPs are named, and their clumps coloured."""
    chromosome = variants["chromosome"].fillna("").astype(str).str.removesuffix(".0")
    position = variants["position"].astype(float)
    position = position.fillna(variants["feature"].rank() * position.isna().all())
    ends = position.groupby(chromosome).agg(["min", "max"])
    ends = ends.loc[sorted(ends.index, key=lambda name: (not name.isdigit(), name.zfill(3)))]
    lengths = ends["max"] - ends["min"] + 1
    lengths += 0.005 * lengths.sum()
    starts = lengths.cumsum() - lengths
    x = (position + chromosome.map(starts - ends["min"])).to_numpy()
    y = -np.log10(variants["p"].clip(lower=1e-300).to_numpy())
    shown, weak = y >= 2, np.flatnonzero(y < 2)
    shown[weak[subsample(len(weak), MOST_WEAK)]] = True

    figure = Figure((PAGE_INCHES, 2.9))
    axes, odd = figure.subplots(), ends.index.get_indexer(chromosome) % 2 == 1
    strict = -math.log10(ALPHA / len(variants))
    found = variants["clump"].isin(variants.loc[variants["q"] < ALPHA, "feature"]).to_numpy()
    dots: dict[str, Any] = {"markersize": 2.6, "markeredgewidth": 0, "rasterized": True}
    for own, colour in ((~odd, "#4A5568"), (odd, "#A9B2C0"), (found, PALETTE[5])):
        axes.plot(x[own & shown], y[own & shown], "o", color=colour, **dots)
    axes.axhline(strict, color=GREY, linestyle="--", linewidth=0.8)
    top = 1.12 * max(y.max(), strict)
    taken: list[np.ndarray] = []
    leads = np.flatnonzero(variants["lead"].to_numpy(bool) & found)
    for at in leads[np.argsort(-y[leads], stable=True)[:MOST_NAMED]]:
        place = np.array([x[at] / lengths.sum(), y[at] / top])
        if all((np.abs(place - other) > [0.13, 0.06]).any() for other in taken):
            taken.append(place)
            name = short(variants["feature"].iloc[at], 18)
            axes.text(x[at], y[at] + 0.02 * top, name, size=6.5, color=INK, ha="center")
    wide = lengths > 0.016 * lengths.sum()
    axes.set_xticks((starts + lengths / 2)[wide], [short(n, 6) for n in ends.index[wide]], size=6.5)
    axes.set(xlim=np.array([-0.01, 1.005]) * lengths.sum(), ylim=(0, top), ylabel="−log10 p")  # noqa: RUF001
    axes.locator_params(axis="y", integer=True)
    axes.set_xlabel("Chromosome" if chromosome.ne("").any() else "SNPs, by name")
    note = "; descriptive" * bool(variants["descriptive"].any())
    axes.set_title(f"Red: clumps at FDR < 5%. Dashed: Bonferroni{note}", loc="right", size=7)
    return figure
