"""Gene sets: a score per sample, and each group's scores against the rest.

Samples are the units of the test, so correlation between a set's genes cannot inflate it, as it
does a test that takes genes as its units (Goeman and Bühlmann, 2007).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omigraph.core.parallel import blocks
from omigraph.core.randomness import subsample
from omigraph.statistics.meaning.measured import Measured

FEWEST_GENES = 5
BACKGROUND = 25_000  # The most features outside all sets that the sets are compared with.
COLUMNS = {
    "pathways": [
        "cluster", "view", "gene_set", "genes", "score", "direction", "p", "q", "descriptive",
    ],
    "gene_set_matches": ["view", "gene_sets", "tested", "genes", "matched", "features"],
}  # fmt: skip
_BLOCK_CELLS = 2**23


@dataclass(frozen=True)
class SetScores:
    """`scores` is by sample and set. `sizes` counts each set's features in the view."""

    scores: pd.DataFrame
    sizes: np.ndarray
    matches: pd.DataFrame


def set_scores(view: Measured) -> SetScores:
    """decoupler's univariate linear model of each sample's normal scores. No group is read.

    A score is the t-value of the set's genes against the other genes, within that sample.
    """
    sets, index = view.view.gene_sets, pd.Index(view.features)
    found = {name: index.get_indexer(view.view.groups.get(name, [])) for name in sorted(sets)}
    members = {name: np.unique(at[at >= 0]) for name, at in found.items()}
    tested = {name: at for name, at in members.items() if FEWEST_GENES <= len(at) < len(index) - 1}
    inside = np.unique(np.concatenate(list(members.values())))
    outside = np.setdiff1d(np.arange(len(index)), inside)
    columns = np.union1d(inside, outside[subsample(len(outside), BACKGROUND)])
    scores = pd.DataFrame(0.0, view.samples, list(tested))
    if tested:
        values = np.nan_to_num(view.normal_scores(columns), copy=False)
        scores.loc[:, :] = _linear_model(
            values, [columns.searchsorted(at) for at in tested.values()]
        )
    genes = {gene for listed in sets.values() for gene in listed if gene}
    spellings = (view.annotation(key, "")[inside] for key in ("symbol", "name", "variant"))
    names = {name for own in (index[inside], *spellings) for name in own}
    matches = {"view": view.view.name, "gene_sets": len(sets), "tested": len(tested)}
    matches |= {"genes": len(genes), "matched": sum(gene in names for gene in genes)}
    sizes = np.array([len(at) for at in tested.values()])
    return SetScores(scores, sizes, pd.DataFrame([{**matches, "features": len(index)}]))


def pathway_table(view: Measured, sets: SetScores, groups: pd.Series) -> pd.DataFrame:
    """`score` is Cohen's d of the samples' scores. The caller adds `q`, over all views."""
    if sets.scores.empty:
        return pd.DataFrame()
    contrast = view.contrast(groups, sets.scores)
    table = view.table(
        contrast.groups,
        gene_set=sets.scores.columns.to_numpy(),
        genes=sets.sizes,
        score=contrast.effect,
        direction=np.where(contrast.z > 0, "up", "down"),
        p=contrast.p,
    )
    return table.dropna(subset="p").sort_values(["cluster", "p"], kind="stable")


def _linear_model(values: np.ndarray, sets: list[np.ndarray]) -> np.ndarray:
    import decoupler  # slow to import

    names = np.arange(values.shape[1]).astype(str)
    scores, step = np.empty((len(values), len(sets))), _BLOCK_CELLS // len(names)
    for span in blocks(len(sets), step):
        sources = np.arange(span.start, span.stop).astype(str)
        net = {"source": np.repeat(sources, list(map(len, sets[span])))}
        net["target"] = names[np.concatenate(sets[span])]
        for rows in blocks(len(values), step):
            frame = pd.DataFrame(values[rows], columns=names, dtype=float).rename(index=str)
            with np.errstate(all="ignore"):  # A sample whose values are all alike has no score.
                found, _ = decoupler.mt.ulm(frame, pd.DataFrame(net), tmin=1, empty=False)
            scores[rows, span] = found[sources]
    return scores
