"""Mutations and copy number: how often each group has each alteration, and how many in all."""

import numpy as np
import pandas as pd

from omigraph.statistics.exact import fisher, odds_ratio
from omigraph.statistics.meaning.measured import Measured

FEWEST_ALTERED = 3  # Rarer ones are counted, but not tested: they would only dilute the FDR.
# Where deep loss, loss, no change, gain and amplification meet, on each scale of copy number.
GRADES, LOG_RATIOS, COPIES = (-1.5, -0.5, 0.5, 1.5), (-1, -0.3, 0.3, 1), (0.5, 1.5, 2.5, 4)
DRAWN = {"mutations": 20, "copy_number": 10}
BURDEN, UNALTERED = "(burden)", "none"  # In the oncoprint: a column per view, and a call.
COLUMNS = {
    "mutations": [
        "view", "feature", "alteration", "cluster", "altered", "samples", "share", "share_rest",
        "odds_ratio", "p", "q", "descriptive",
    ],
    "burden": ["view", "cluster", "samples", "median", "q1", "q3", "p", "q", "descriptive"],
}  # fmt: skip
_WORDS = {-2: "deep loss", -1: "loss", 1: "gain", 2: "amplification"}
_TELLING = 0.001
_SAME_EVENT = 0.8  # Neighbouring genes that correlate this well are drawn once.


def measures(view: Measured) -> str:
    """`mutations`, `copy_number` or nothing: as declared, or else as the values' codes show."""
    if view.view.measures or view.test == "trend" or "level" in view.view.annotation:
        return view.view.measures
    if view.test == "fisher":
        return "mutations"
    return "copy_number" if _graded(view) and np.nanmin(view.view.values) < 0 else ""


def alteration_tables(view: Measured, groups: pd.Series) -> dict[str, pd.DataFrame]:
    """`mutations` and `burden`, to which the caller adds `q`; and `oncoprint`, by sample."""
    kind, own = measures(view), groups.reindex(view.samples)
    codes, names = pd.factorize(own, sort=True)
    calls, words = _calls(view, kind)
    by_group = [calls[codes == code] for code in range(len(names))]
    size = np.array([np.isfinite(part).sum(axis=0) for part in by_group])
    parts = []
    for sign in (sign for sign in (1, -1) if sign in words):
        altered = np.array([(sign * part > 0).sum(axis=0) for part in by_group])
        part = _frequencies(view, np.asarray(names), altered, size)
        parts.append(part.assign(alteration=words[sign]))
    table = pd.concat(parts).sort_values(["cluster", "p", "feature"], kind="stable")
    counts = pd.Series((np.abs(calls) > 0).sum(axis=1), view.samples, float)
    quartiles = counts.groupby(codes).quantile([0.25, 0.5, 0.75]).unstack().to_numpy()
    contrast = view.contrast(groups, counts.to_frame())
    burden = view.table(
        contrast.groups,
        samples=contrast.size.astype(int),
        p=contrast.p,
        **{name: quartiles[:, [at]] for at, name in enumerate(("q1", "median", "q3"))},
    )
    drawn = _drawn(view, table, calls, kind)
    oncoprint = view.by_sample(calls[:, drawn].astype(float), view.features[drawn])
    oncoprint = oncoprint.map({0: UNALTERED, **words}.get)
    oncoprint[f"{view.view.name}: {BURDEN}"] = counts.astype("Int64")
    return {"mutations": table, "burden": burden, "oncoprint": oncoprint}


def _graded(view: Measured) -> bool:
    return view.holds_only(-2, -1, 0, 1, 2)


def _edges(view: Measured) -> tuple[float, ...]:
    values = view.view.values
    if np.nanmin(values) >= 0 and np.nanmean(values) > 1:
        return COPIES
    return GRADES if _graded(view) else LOG_RATIOS


def _calls(view: Measured, kind: str) -> tuple[np.ndarray, dict[int, str]]:
    """GISTIC's codes from -2 to 2, or 0 and 1, with NaN for unknown; and the codes' words."""
    edges = _edges(view) if kind == "copy_number" else None

    def call(block: np.ndarray) -> np.ndarray:
        codes = block != 0 if edges is None else np.digitize(block, edges) - 2
        return np.where(np.isnan(block), np.nan, codes).astype(np.float32)

    said = view.view.measures or "mut" in view.view.name.lower()
    words = _WORDS if kind == "copy_number" else {1: "mutated" if said else "altered"}
    return view.source.by_feature(call), words


def _frequencies(
    view: Measured, groups: np.ndarray, altered: np.ndarray, size: np.ndarray
) -> pd.DataFrame:
    present = altered.any(axis=0)
    altered, size = altered[:, present], size[:, present]
    total, n = altered.sum(axis=0), size.sum(axis=0)
    tested = (np.minimum(total, n - total) >= FEWEST_ALTERED) & (size > 0) & (size < n)
    with np.errstate(invalid="ignore"):
        return view.table(
            groups,
            feature=view.features[present],
            altered=altered,
            samples=size,
            share=altered / size,
            share_rest=(total - altered) / (n - size),
            odds_ratio=odds_ratio(altered, size, total - altered, n - size),
            p=np.where(tested, fisher(altered, size, total, n), np.nan),
        )


def _drawn(view: Measured, table: pd.DataFrame, calls: np.ndarray, kind: str) -> np.ndarray:
    """The commonest features and those that each group has most in excess, by frequency."""
    commonest = table.groupby("feature")["altered"].sum().rank(ascending=False, method="first")
    enriched = table[(table["share"] > table["share_rest"]) & (table["p"] < _TELLING)]
    turns = enriched.groupby("cluster").cumcount().groupby(enriched["feature"]).min()
    places = pd.concat([commonest, (turns + 1) * table["cluster"].nunique() / 2], axis=1)
    ordered = places.min(axis=1).sort_values(kind="stable").index
    chosen: list[int] = []
    for column in pd.Index(view.features).get_indexer(ordered[:2000]):
        own = np.nan_to_num(calls[:, [column, *chosen]])
        lengths = np.linalg.norm(own, axis=0)
        alike = own[:, 0] @ own[:, 1:] > _SAME_EVENT * lengths[0] * lengths[1:]
        if kind == "mutations" or not alike.any():
            chosen.append(column)
        if len(chosen) == DRAWN[kind]:
            break
    drawn = np.array(chosen, int)
    return drawn[np.argsort(-(np.abs(calls[:, drawn]) > 0).sum(axis=0), stable=True)]
