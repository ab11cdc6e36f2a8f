"""Low, Medium and High risk groups with fuzzy memberships, and how well they predict survival.

Out-of-fold groups depend on each other's outcomes, so the usual log-rank p-value is not valid for
them. Both p-values here repeat every fit on permuted outcomes.

The measurements are credited only with what they add to the design. In each fold the features lose
their fit to it; duplicates and small blocks stay in one fold; and outcomes are permuted among
samples of the same design, a block at a time.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from omigraph.classify.splits import Split, cross_validation, shuffled_rows
from omigraph.classify.validation.design import Design
from omigraph.core.parallel import progress, thread_map
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.association import ALPHA, cluster_tests
from omigraph.statistics.curves import kaplan_meier
from omigraph.statistics.hypotheses import NotTestable, logrank
from omigraph.statistics.risk.clinical import cox_scores, usable
from omigraph.statistics.risk.score import Outcomes, beyond_design, concordant_pairs, fold_scores
from omigraph.statistics.sample_map import view_scores
from omigraph.statistics.variables import by_sample, known_outcomes

GROUPS = ["Low", "Medium", "High"]
FOLDS, REPEATS, PERMUTATIONS = 10, 3, 999
LARGE = 5000  # Past this many samples, one split is precise enough.
FEWEST_SAMPLES, FEWEST_EVENTS = 30, 10
CONCORDANCE = [
    "model", "concordance", "sd", "samples", "events", "p_permutation", "permutations", "reached",
    "informative", "variables", "folds", "repeats", "note",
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
    design: Design | None = None,
    times: Sequence[float] = (),
    unit: str | None = None,
) -> dict[str, pd.DataFrame]:
    """`groups`, `concordance`, `tests` and the Kaplan-Meier tables, at the fixed `times`.

    Give the `design` if the views were adjusted or the samples have groups. A sample without
    survival gets its group from a fit to all the others.
    """
    design = design or Design.of(views)
    samples = pd.Index(design.samples)
    known = known_outcomes(survival, samples)
    followed, counts = samples.isin(known.index), {"samples": len(known)}
    counts["events"] = int(known["event"].sum())
    if counts["samples"] < FEWEST_SAMPLES or counts["events"] < FEWEST_EVENTS:
        need = f"{FEWEST_SAMPLES} samples with survival and {FEWEST_EVENTS} events"
        return _not_estimable(counts, need)
    if not (splits := _splits(design, followed, seed)):
        return _not_estimable(counts, "independent groups of samples to hold out")
    features = np.nan_to_num(view_scores(views, _AXES_PER_VIEW)) / np.sqrt(len(views))
    rng = generator(seed, "risk permutations")
    ties = None if design.blocks is None else design.blocks[followed], design.strata[followed]
    outcomes = Outcomes.of(known, [shuffled_rows(rng, *ties) for _ in range(permutations)])
    planned = pd.DataFrame(design.matrix[followed], known.index)
    clinical = usable(by_sample(known[[]] if clinical is None else clinical, known.index))
    validation = _validate(features[followed], outcomes, splits, planned, clinical, known)

    features = beyond_design(features, design.matrix, followed)
    scores = np.empty(len(samples))
    scores[followed] = validation.scores[0]
    others, _ = fold_scores(features[followed], features[~followed], outcomes, outcomes.places[:1])
    scores[~followed] = others[0]
    degrees = memberships(scores)
    groups = pd.Series(pd.Categorical.from_codes(degrees.argmax(axis=1), GROUPS), samples)
    table = pd.DataFrame({"sample": samples, "group": groups.to_numpy(), "score": scores})
    table[[name.lower() for name in GROUPS]] = degrees
    counts |= {"folds": splits[-1].fold, "repeats": splits[-1].repeat}
    return {
        "groups": table.assign(out_of_fold=followed),
        "concordance": _concordance(validation, counts, design.names, list(map(str, clinical))),
        "tests": _group_test(groups, known, validation.scores, outcomes),
        **kaplan_meier(groups, known, times, unit),
    }


def memberships(scores: np.ndarray) -> np.ndarray:
    """Degrees of Low, Medium and High that sum to 1, and cross at the normal tertiles."""
    percentile = ndtr(scores)
    low, high = np.clip(1.5 - 3 * percentile, 0, 1), np.clip(3 * percentile - 1.5, 0, 1)
    return np.column_stack([low, 1 - low - high, high])


def _splits(design: Design, followed: np.ndarray, seed: int) -> list[Split]:
    """Among the followed samples. They read no outcome, so they serve every permutation."""
    repeats = range(1, 1 + (REPEATS if followed.sum() <= LARGE else 1))
    splits = [
        replace(split, train=design.untied(split.train, split.test)).among(np.flatnonzero(followed))
        for split in cross_validation(followed - 1, FOLDS, repeats, seed, design.blocks)
    ]
    return splits if all(len(split.train) > 1 for split in splits) else []


def _validate(
    features: np.ndarray,
    outcomes: Outcomes,
    splits: list[Split],
    design: pd.DataFrame,
    clinical: pd.DataFrame,
    survival: pd.DataFrame,
) -> Validation:
    """Pairs are compared within folds only: pooled scores of different fits are biased."""
    repeats, scores = splits[-1].repeat, np.zeros(outcomes.places.shape, np.float32)
    pairs = defaultdict(
        lambda: np.zeros((repeats, 1, 2)), views=np.zeros((repeats, len(scores), 2))
    )
    for split in progress(splits, len(splits), "folds"):
        train, test = split.train, split.test
        own, tested = beyond_design(features, design.to_numpy(), train), outcomes.places[:, test]
        held, left_out = fold_scores(own[train], own[test], outcomes, outcomes.places[:, train])
        scores[:, test] += held / repeats
        pairs["views"][split.repeat - 1] += concordant_pairs(held, outcomes, tested)
        baselines = {"clinical": clinical} if clinical.size else {}
        if baselines:
            score = np.zeros(len(features))
            score[train], score[test] = left_out, held[0]
            baselines["both"] = clinical.add_prefix("clinical ").assign(views=score)
        for model, variables in (baselines | ({"design": design} if design.size else {})).items():
            hazard = cox_scores(variables.iloc[train], variables.iloc[test], survival)
            pairs[model][split.repeat - 1] += concordant_pairs(hazard[None], outcomes, tested[:1])
    return Validation(scores, pairs)


def _concordance(
    validation: Validation, counts: dict[str, int], design: list[str], clinical: list[str]
) -> pd.DataFrame:
    variables = {"design": ", ".join(design)} | dict.fromkeys(
        ("clinical", "both"), ", ".join(clinical)
    )
    notes = {model: f"Cox model of {names}" for model, names in variables.items()}
    notes["both"] = "that Cox model with the views' score"
    rows = []
    for model, pairs in validation.pairs.items():
        share = np.where(pairs[..., 1], pairs[..., 0] / np.maximum(pairs[..., 1], 1), 0.5)
        row = {"model": model, "concordance": share[:, 0].mean(), "note": notes.get(model)}
        row |= {"sd": pd.Series(share[:, 0]).std(), "variables": variables.get(model)}
        if found := _permuted(share.mean(axis=0)):
            row["informative"] = found["p_permutation"] <= ALPHA and row["concordance"] > 0.5
        rows.append({**row, **counts, **found})
    table = pd.DataFrame(rows, columns=CONCORDANCE)
    return table.astype({"permutations": "Int64", "reached": "Int64", "informative": "boolean"})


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


def _not_estimable(counts: dict[str, int], need: str) -> dict[str, pd.DataFrame]:
    nobody = pd.Series([], dtype=str)
    columns = ["sample", "group", "score", *(name.lower() for name in GROUPS), "out_of_fold"]
    row = {"model": "views", **counts, "informative": False, "note": f"not estimable: needs {need}"}
    return {
        "groups": pd.DataFrame(columns=columns),
        "concordance": pd.DataFrame([row], columns=CONCORDANCE),
        "tests": cluster_tests(nobody),
        **kaplan_meier(nobody, None),
    }
