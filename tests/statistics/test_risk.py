import numpy as np
import pandas as pd
import pytest
from benchmarks.risk_designs import DESIGNS, verdict
from lifelines import NelsonAalenFitter
from lifelines.utils import concordance_index
from sklearn.kernel_ridge import KernelRidge

from omigraph.core.parallel import threads
from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.risk import groups
from omigraph.statistics.risk.groups import risk_tables
from omigraph.statistics.risk.score import PENALTY, Outcomes, concordant_pairs, fold_scores


def cohort(seed, effect=1.0, n=120):
    rng = np.random.default_rng(seed)
    ids, danger = np.array([f"s{number:03}" for number in range(n)]), rng.normal(size=n)
    values = 0.5 * danger[:, None] * rng.normal(size=30) + rng.normal(size=(n, 30))
    view = Prepared("rna", "continuous", ids, np.arange(30).astype(str), values.astype(np.float32))
    time = np.ceil(rng.exponential(30 / np.exp(effect * danger)))
    return [view], pd.DataFrame({"time": time, "event": rng.random(n) < 0.7}, ids)


def test_scores_are_kernel_ridge_on_the_training_folds_martingale_residuals():
    (view,), survival = cohort(0)
    outcomes = Outcomes.of(survival, [np.random.default_rng(0).permutation(120)])
    x = view.values / 5
    held, _ = fold_scores(x[:90], x[90:], outcomes, outcomes.places[:, :90])
    for row, places in enumerate(outcomes.places):
        time, event = outcomes.time[places], outcomes.event[places]
        fit = NelsonAalenFitter(nelson_aalen_smoothing=False).fit(time[:90], event[:90])
        residuals = event[:90] - fit.cumulative_hazard_at_times(time[:90]).to_numpy()
        expected = KernelRidge(alpha=PENALTY).fit(x[:90], residuals).predict(x[90:])
        assert np.corrcoef(held[row], expected)[0, 1] > 1 - 1e-6
        tied = held[row : row + 1].round()
        good, total = concordant_pairs(tied, outcomes, places[None, 90:])[0]
        assert good / total == pytest.approx(concordance_index(time[90:], -tied[0], event[90:]))
    assert list(outcomes.time[outcomes.places[0]]) == list(survival["time"])


def test_planted_risk_gives_ordered_groups_and_beats_useless_clinical_data(monkeypatch):
    monkeypatch.setattr(groups, "REPEATS", 1)
    views, survival = cohort(1)
    clinical = pd.DataFrame({"ward": ["rare", None, *"ab" * 59], "id": survival.index})
    tables = risk_tables(views, survival.iloc[5:], clinical.set_axis(survival.index), 99)
    scores = tables["concordance"].set_index("model")
    assert scores.at["views", "concordance"] > 0.6 > 0.58 > scores.at["clinical", "concordance"]
    assert scores.at["both", "concordance"] > 0.6
    assert scores.at["clinical", "variables"] == "ward" and scores.at["views", "informative"]
    assert (
        scores.at["views", "p_permutation"] <= 0.02
        and tables["tests"].at[0, "p_permutation"] <= 0.02
    )
    medians = tables["survival_summary"].set_index("cluster")["median"]
    assert medians["Low"] > medians["Medium"] > medians["High"]
    found = tables["groups"]
    degrees = found[["low", "medium", "high"]]
    assert np.allclose(degrees.sum(axis=1), 1) and (degrees >= 0).all(axis=None)
    assert list(degrees.idxmax(axis=1)) == list(found["group"].str.lower())
    assert list(found["out_of_fold"]) == [False] * 5 + [True] * 115


def test_a_samples_own_outcome_never_reaches_its_score():
    views, survival = cohort(2)
    changed = survival.copy()
    changed.iloc[7] = [9999.0, not survival["event"].iloc[7]]
    before, after = (risk_tables(views, s, permutations=0)["groups"] for s in (survival, changed))
    moved = np.abs(before["score"] - after["score"])
    assert moved[7] < 1e-5 < moved.median()


def test_unrelated_survival_gives_chance_concordance_and_valid_p_values(monkeypatch):
    monkeypatch.setattr(groups, "REPEATS", 1)
    runs = [risk_tables(*cohort(seed, 0, n=60), permutations=19, seed=seed) for seed in range(40)]
    found = pd.concat(run["concordance"] for run in runs)
    assert found["concordance"].mean() == pytest.approx(0.5, abs=0.035)
    for p in (found["p_permutation"], pd.concat(run["tests"] for run in runs)["p_permutation"]):
        assert 0.38 < p.mean() < 0.67 and np.mean(p <= 0.05) <= 0.15


def test_threads_and_order_change_nothing():
    views, survival = cohort(3, 0.3)
    expected = risk_tables(views, survival, permutations=199)
    with threads(3):
        found = risk_tables(views, survival.iloc[::-1], permutations=199)
    for name, table in expected.items():
        pd.testing.assert_frame_equal(found[name], table, check_exact=True)


def test_too_few_events_are_not_estimable():
    views, survival = cohort(0)
    tables = risk_tables(views, survival.assign(event=np.arange(120) < 9))
    assert tables["concordance"].at[0, "note"].startswith("not estimable")
    assert tables["groups"].empty


@pytest.mark.parametrize("design", DESIGNS)
def test_a_leaky_design_is_not_credited_to_the_measurements(design, monkeypatch):
    monkeypatch.setattr(groups, "REPEATS", 1)
    noise = pd.DataFrame(verdict(design, seed, 0, permutations=39) for seed in range(4))
    assert noise["informative"].sum() <= 1 and noise["concordance"].mean() < 0.57
    assert verdict(design, 0, 1, permutations=39)["informative"]
