"""SNPs with their position, allele and effect, clumped by linkage as PLINK's `--clump` does."""

import numpy as np
import pandas as pd

from omigraph.statistics.exact import false_discovery_rate, odds_ratio
from omigraph.statistics.meaning.contrast import Contrast
from omigraph.statistics.meaning.measured import Measured

# PLINK's defaults.
LEAD_P, MEMBER_P, LINKED_R2, WINDOW = 1e-4, 1e-2, 0.5, 250_000
COLUMNS = {
    "variants": [
        "view", "feature", "chromosome", "position", "allele", "other_allele", "cluster",
        "frequency", "frequency_rest", "odds_ratio", "p", "q", "clump", "lead", "descriptive",
    ],
}  # fmt: skip


def variant_table(view: Measured, contrast: Contrast) -> pd.DataFrame:
    """A row per SNP, for the group that differs most. With more than two, p is Bonferroni's.

    Of two groups, it is the one in which the counted allele is commoner.
    """
    groups = len(contrast.groups)
    strength = -contrast.z if groups == 2 else contrast.p
    best = np.nan_to_num(strength, nan=np.inf).argmin(axis=0), np.arange(len(view.features))
    size, rest = 2 * contrast.size[best], 2 * contrast.rest[best]
    inside, outside = contrast.mean_in[best] / 2, contrast.mean_rest[best] / 2
    p = np.minimum(contrast.p[best] * (groups if groups > 2 else 1), 1)
    chromosome, position = view.annotation("chromosome", ""), view.annotation("position", 0)
    leads = _clumps(view, p, pd.factorize(chromosome)[0], position)
    table = pd.DataFrame(
        {
            "view": view.view.name,
            "feature": view.features,
            "chromosome": chromosome,
            "position": pd.Series(position, dtype="Int64").mask(position == 0),
            "allele": view.annotation("counted"),
            "other_allele": view.annotation("other"),
            "cluster": contrast.groups[best[0]],
            "frequency": inside,
            "frequency_rest": outside,
            "odds_ratio": odds_ratio(inside * size, size, outside * rest, rest),
            "p": p,
            "q": false_discovery_rate(p),
            "clump": np.where(leads < 0, None, view.features[leads]),
            "lead": leads == best[1],
            "descriptive": view.descriptive,
        }
    )
    return table.dropna(subset="p").sort_values("p", kind="stable")


def _clumps(
    view: Measured, p: np.ndarray, chromosome: np.ndarray, position: np.ndarray
) -> np.ndarray:
    """Each SNP's lead SNP, or -1. SNPs without a position are clumped by correlation alone."""
    candidates = np.flatnonzero(p <= MEMBER_P)
    candidates = candidates[np.lexsort((position[candidates], chromosome[candidates]))]
    places = chromosome[candidates] * 2**40 + position[candidates]
    leads = np.full(len(p), -1)
    for at in np.argsort(p[candidates], stable=True)[: np.sum(p <= LEAD_P)]:
        if leads[lead := candidates[at]] < 0:
            near = candidates[slice(*places.searchsorted(places[at] + [-WINDOW, WINDOW + 1]))]
            near = near[leads[near] < 0]
            counts = view.picked(np.r_[lead, near]).block(slice(None))
            centred = np.nan_to_num(counts - np.nanmean(counts, axis=0))
            squares = np.einsum("ij,ij->j", centred, centred)
            linked = (centred[:, 0] @ centred) ** 2 >= LINKED_R2 * squares[0] * squares
            leads[near[linked[1:]]] = lead
    return leads
