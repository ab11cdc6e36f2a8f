import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from scipy import stats

from omigraph.statistics.curves import STEPS, kaplan_meier
from omigraph.statistics.hazards import hazard_ratios


@pytest.fixture
def cohort():
    rng = np.random.default_rng(0)
    cluster, age = np.repeat([1, 2, 3], [90, 70, 40]), rng.normal(60, 10, 200)
    time = np.ceil(rng.exponential(50 / np.exp(0.5 * (cluster - 1) + 0.03 * (age - 60))))
    stage = rng.choice(["I", "II"], 200, p=[0.3, 0.7])
    event = rng.random(200) < 0.75
    return pd.DataFrame(
        {"cluster": cluster, "time": time, "event": event, "age": age, "stage": stage}
    )


def ratios(cohort, *covariates):
    table = hazard_ratios(cohort["cluster"], cohort, cohort[list(covariates)])
    model = table[table["model"] == ("adjusted" if covariates else "unadjusted")]
    return model.set_index(model["level"].fillna(model["variable"]))


def test_curves_and_intervals_equal_scipy(cohort):
    tables = kaplan_meier(cohort["cluster"], cohort)
    part = cohort[cohort["cluster"] == 1]
    curve, at_risk, summary = (table.query("cluster == 1") for table in tables.values())
    fit = stats.ecdf(stats.CensoredData.right_censored(part["time"], ~part["event"])).sf
    inner = curve[curve["survival"].between(0, 1, inclusive="neither")]
    with pytest.warns(RuntimeWarning):
        interval = fit.confidence_interval(method="log-log")
    assert curve["survival"].to_numpy() == pytest.approx(fit.evaluate(curve["time"]))
    assert inner["lower"].to_numpy() == pytest.approx(interval.low.evaluate(inner["time"]))
    assert inner["upper"].to_numpy() == pytest.approx(interval.high.evaluate(inner["time"]))
    assert curve["censored"].sum() == (~part["event"]).sum()
    assert list(at_risk["at_risk"]) == [(part["time"] >= t).sum() for t in at_risk["time"]]
    assert summary["median"].item() == fit.quantiles[fit.probabilities <= 0.5][0]


def test_a_large_cohorts_curve_is_thinned_but_keeps_its_ends_and_counts():
    table = pd.DataFrame({"cluster": 1, "time": np.arange(1, 3001), "event": np.arange(3000) % 2})
    curve = kaplan_meier(table["cluster"], table)["survival_curves"]
    assert len(curve) == STEPS and curve["censored"].sum() == 1500
    assert list(curve["time"].iloc[[0, -1]]) == [0, 3000]


def test_without_events_curves_are_flat_and_ratios_say_why(cohort):
    cohort["event"] = False
    tables = kaplan_meier(cohort["cluster"], cohort)
    assert (tables["survival_curves"]["survival"] == 1).all()
    assert tables["survival_summary"]["median"].isna().all()
    assert list(ratios(cohort)["note"]) == ["not estimable: no events"]


def test_adjusted_ratios_equal_a_plain_cox_model(cohort):
    cohort.loc[:9, "age"] = np.nan
    known, found = cohort.dropna(), ratios(cohort, "age", "stage")
    rest = "age + C(stage, contr.treatment(base='II'))"
    full = CoxPHFitter().fit(known, "time", "event", formula=f"C(cluster) + {rest}")
    small = CoxPHFitter().fit(known, "time", "event", formula=rest)
    expected = full.summary[["exp(coef)", "exp(coef) lower 95%", "exp(coef) upper 95%", "p"]]
    ours = found.loc[["2", "3", "age", "I"], ["hazard_ratio", "lower", "upper", "p"]]
    assert ours.to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-3)
    gain = 2 * (full.log_likelihood_ - small.log_likelihood_)
    assert found.at["2", "p_variable"] == pytest.approx(stats.chi2.sf(gain, 2), rel=1e-3)
    assert list(found.loc[["3", "I"], "reference"]) == ["1", "II"]
    assert found.at["age", "samples"] == 190


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"event": False}, "no events"),
        ({"event": True, "time": 0.5}, "all its events come before the reference's"),
        ({"event": True, "time": 9999}, "all its events come after the reference's"),
    ],
)
def test_an_infinite_ratio_is_not_estimable_and_spares_the_others(cohort, change, note):
    cohort.loc[cohort["cluster"] == 3, list(change)] = list(change.values())
    found = ratios(cohort)
    assert found.at["3", "note"] == f"not estimable: {note}"
    assert np.isnan(found.at["3", "hazard_ratio"])
    limit = CoxPHFitter(penalizer=1e-8).fit(cohort, "time", "event", formula="C(cluster)")
    assert found.at["2", "hazard_ratio"] == pytest.approx(limit.hazard_ratios_.iloc[0], rel=1e-2)
    statistic = limit.log_likelihood_ratio_test().test_statistic
    assert stats.chi2.isf(found.at["2", "p_variable"], 2) == pytest.approx(statistic, rel=1e-2)


def test_the_reference_has_events(cohort):
    cohort["event"] &= cohort["cluster"] != 1
    assert list(ratios(cohort)["note"].fillna("")) == ["not estimable: no events", "reference", ""]


@pytest.mark.parametrize(
    ("covariate", "note"),
    [
        (lambda t: t["cluster"].astype(str) + "x", "one variable is determined by the others"),
        (lambda t: t.index.astype(str), "extra has more than 50 levels"),
        (lambda t: np.nan, "no sample has all of the model's values"),
        (lambda t: -t["time"] + 0.01 * t["event"], "the variables order the events perfectly"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_why(cohort, covariate, note):
    cohort["time"] += np.linspace(0, 0.9, len(cohort))
    cohort["time"] = cohort["time"].rank()
    found = ratios(cohort.assign(extra=covariate), "extra")
    assert found["note"].str.startswith(f"not estimable: {note}").all()
    assert found["hazard_ratio"].isna().all()


def test_crossing_hazards_fail_the_proportionality_check(cohort):
    assert (ratios(cohort)["p_proportional"].dropna() > 0.05).all()
    third = cohort["cluster"] == 3
    cohort.loc[third, "time"] = np.random.default_rng(0).weibull(6, third.sum()) * 40
    found = ratios(cohort)["p_proportional"]
    assert found["3"] < 0.01 and found["2"] > 0.05
