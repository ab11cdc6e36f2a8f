"""Low, Medium and High risk groups with fuzzy memberships, and how well they predict survival.

Out-of-fold groups depend on each other's outcomes, so the usual log-rank p-value is not valid for
them. Both p-values here repeat every fit on permuted outcomes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from omigraph.core.parallel import progress, thread_map
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.statistics.association import ALPHA, cluster_tests
from omigraph.statistics.curves import kaplan_meier
from omigraph.statistics.hypotheses import NotTestable, logrank
from omigraph.statistics.risk.clinical import cox_scores, usable
from omigraph.statistics.risk.score import Outcomes, concordant_pairs, fold_scores
from omigraph.statistics.sample_map import view_scores

GROUPS = ["Low", "Medium", "High"]
FOLDS, REPEATS, PERMUTATIONS = 10, 3, 999
LARGE = 5000  # Past this many samples, one split is precise enough.
FEWEST_SAMPLES, FEWEST_EVENTS = 30, 10
CONCORDANCE = [
    "model", "concordance", "sd", "samples", "events", "p_permutation", "permutations", "reached",
    "note",
]  # fmt: skip
_AXES_PER_VIEW = 128


@dataclass(frozen=True)
class Validation:
    """`scores` has a row per permutation; `pairs[model]`, axes of repeat, permutation and count."""

    scores: np.ndarray
    pairs: dict[str, np.ndarray]


def risk_tables(
    views: Sequence[Prepared],
    survival: pd.DataFrame,
    clinical: pd.DataFrame | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
) -> dict[str, pd.DataFrame]:
    """`groups`, `concordance`, `tests` and the Kaplan-Meier tables.

    A sample without survival gets its group from a fit to all the others.
    """
    samples = pd.Index(all_samples(views))
    known = survival[["time", "event"]].reindex(samples).astype(float).dropna()
    counts = {"samples": len(known), "events": int(known["event"].sum())}
    if counts["samples"] < FEWEST_SAMPLES or counts["events"] < FEWEST_EVENTS:
        return _not_estimable(counts)
    features = np.nan_to_num(view_scores(views, _AXES_PER_VIEW)) / np.sqrt(len(views))
    features, followed = features.astype(np.float32), samples.isin(known.index)
    outcomes = Outcomes.of(known, permutations, generator(seed, "risk permutations"))
    clinical = usable((known[[]] if clinical is None else clinical).reindex(known.index))
    validation = _validate(features[followed], outcomes, clinical, known, seed)

    scores = np.empty(len(samples))
    scores[followed] = validation.scores[0]
    others, _ = fold_scores(features[followed], features[~followed], outcomes, outcomes.places[:1])
    scores[~followed] = others[0]
    degrees = memberships(scores)
    groups = pd.Series(pd.Categorical.from_codes(degrees.argmax(axis=1), GROUPS), samples)
    table = pd.DataFrame({"sample": samples, "group": groups.to_numpy(), "score": scores})
    table[[name.lower() for name in GROUPS]] = degrees
    return {
        "groups": table.assign(out_of_fold=followed),
        "concordance": _concordance(validation, counts, list(clinical)),
        "tests": _group_test(groups, known, validation.scores, outcomes),
        **kaplan_meier(groups, known),
    }


def memberships(scores: np.ndarray) -> np.ndarray:
    """Degrees of Low, Medium and High that sum to 1, and cross at the normal tertiles."""
    percentile = ndtr(scores)
    low, high = np.clip(1.5 - 3 * percentile, 0, 1), np.clip(3 * percentile - 1.5, 0, 1)
    return np.column_stack([low, 1 - low - high, high])


def _validate(
    features: np.ndarray,
    outcomes: Outcomes,
    clinical: pd.DataFrame,
    survival: pd.DataFrame,
    seed: int,
) -> Validation:
    """Pairs are compared within folds only: pooled scores of different fits are biased."""
    n, repeats = len(features), REPEATS if len(features) <= LARGE else 1
    scores = np.zeros(outcomes.places.shape, np.float32)
    pairs = {"views": np.zeros((repeats, len(scores), 2))}
    if len(clinical.columns):
        pairs |= {model: np.zeros((repeats, 1, 2)) for model in ("clinical", "both")}
    splits = product(range(repeats), range(FOLDS))
    for repeat, fold in progress(splits, repeats * FOLDS, "folds"):
        test = generator(seed, "risk folds", repeat).permutation(n) % FOLDS == fold
        trained, tested = outcomes.places[:, ~test], outcomes.places[:, test]
        held, left_out = fold_scores(features[~test], features[test], outcomes, trained)
        scores[:, test] += held / repeats
        pairs["views"][repeat] += concordant_pairs(held, outcomes, tested)
        if len(clinical.columns):
            both = clinical.add_prefix("clinical ").assign(views=0.0)
            both.loc[~test, "views"], both.loc[test, "views"] = left_out, held[0]
            for model, variables in (("clinical", clinical), ("both", both)):
                hazard = cox_scores(variables[~test], variables[test], survival)
                pairs[model][repeat] += concordant_pairs(hazard[None], outcomes, tested[:1])
    return Validation(scores, pairs)


def _concordance(validation: Validation, counts: dict[str, int], names: list[str]) -> pd.DataFrame:
    notes = {
        "clinical": f"Cox model of {', '.join(names)}",
        "both": "that Cox model with the views' score",
    }
    rows = []
    for model, pairs in validation.pairs.items():
        share = np.where(pairs[..., 1], pairs[..., 0] / np.maximum(pairs[..., 1], 1), 0.5)
        row = {"model": model, "concordance": share[:, 0].mean(), "note": notes.get(model)}
        row["sd"] = pd.Series(share[:, 0]).std()
        rows.append({**row, **counts, **_permuted(share.mean(axis=0))})
    table = pd.DataFrame(rows, columns=CONCORDANCE)
    return table.astype({"permutations": "Int64", "reached": "Int64"})


def _group_test(
    groups: pd.Series, survival: pd.DataFrame, scores: np.ndarray, outcomes: Outcomes
) -> pd.DataFrame:
    def statistic(row: int) -> float:
        places, codes = outcomes.places[row], memberships(scores[row]).argmax(axis=1)
        try:
            return logrank(codes, outcomes.time[places], outcomes.event[places], cap=0).statistic
        except NotTestable:
            return 0.0

    table = cluster_tests(groups, survival, cap=0)
    if table["note"].notna().any():
        return table
    found = _permuted(np.array(thread_map(statistic, range(len(scores)))))
    p = found.get("p_permutation", np.nan)
    note = "every fit was repeated in each permutation"
    found |= {"p_asymptotic": np.nan, "p_permutation": p, "p_adjusted": p, "note": note}
    return table.assign(**found, significant=p <= ALPHA)


def _permuted(statistics: np.ndarray) -> dict[str, Any]:
    """The p-value of the first statistic among the others, if there are any."""
    drawn, reached = len(statistics) - 1, int(np.sum(statistics[1:] >= statistics[0] - 1e-9))
    found = {"p_permutation": (reached + 1) / (drawn + 1), "permutations": drawn}
    return {**found, "reached": reached} if drawn else {}


def _not_estimable(counts: dict[str, int]) -> dict[str, pd.DataFrame]:
    note = f"not estimable: needs {FEWEST_SAMPLES} samples with survival and {FEWEST_EVENTS} events"
    nobody = pd.Series([], dtype=str)
    columns = ["sample", "group", "score", *(name.lower() for name in GROUPS), "out_of_fold"]
    row = {"model": "views", **counts, "note": note}
    return {
        "groups": pd.DataFrame(columns=columns),
        "concordance": pd.DataFrame([row], columns=CONCORDANCE),
        "tests": cluster_tests(nobody),
        **kaplan_meier(nobody, None),
    }
