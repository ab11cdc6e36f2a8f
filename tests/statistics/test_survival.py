import numpy as np
import pandas as pd
import pytest
from scipy import stats

from omigraph import InputError
from omigraph.statistics.association import cluster_tests
from omigraph.statistics.cox import PartialLikelihood, fit_cox
from omigraph.statistics.curves import STEPS, kaplan_meier
from omigraph.statistics.hazards import cox_models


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
    table = cox_models(cohort["cluster"], cohort, cohort[list(covariates)])["hazard_ratios"]
    model = table[table["model"] == ("adjusted" if covariates else "unadjusted")]
    return model.set_index(model["level"].fillna(model["variable"]))


def test_curves_and_intervals_equal_scipy(cohort):
    tables = kaplan_meier(cohort["cluster"], cohort)
    part = cohort[cohort["cluster"] == 1]
    curve, at_risk = (table.query("cluster == 1") for table in [*tables.values()][:2])
    fit = stats.ecdf(stats.CensoredData.right_censored(part["time"], ~part["event"])).sf
    inner = curve[curve["survival"].between(0, 1, inclusive="neither")]
    with pytest.warns(RuntimeWarning):
        interval = fit.confidence_interval(method="log-log")
    assert curve["survival"].to_numpy() == pytest.approx(fit.evaluate(curve["time"]))
    assert inner["lower"].to_numpy() == pytest.approx(interval.low.evaluate(inner["time"]))
    assert inner["upper"].to_numpy() == pytest.approx(interval.high.evaluate(inner["time"]))
    assert curve["censored"].sum() == (~part["event"]).sum()
    assert list(at_risk["at_risk"]) == [(part["time"] >= t).sum() for t in at_risk["time"]]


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
    design = np.eye(3)[cohort["cluster"] - 1, 1:]
    likelihood = PartialLikelihood(design, cohort["time"].to_numpy(), cohort["event"].to_numpy())
    limit = fit_cox(likelihood, penalty=2e-3)
    assert found.at["2", "hazard_ratio"] == pytest.approx(np.exp(limit.coefficients[0]), rel=1e-2)
    statistic = 2 * (limit.log_likelihood - likelihood(np.zeros(2))[0])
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
    assert found["3"] < 0.01


def test_each_model_states_its_own_size_and_a_loss_that_follows_the_clusters(cohort):
    cohort["grade"] = cohort["age"].mask(cohort["cluster"] == 3)
    cohort["size"] = cohort["age"].mask(cohort.index % 5 == 0)
    for column, follows in (("grade", True), ("size", False)):
        models = cox_models(cohort["cluster"], cohort, cohort[[column]])["cox_models"]
        plain, adjusted = models.itertuples()
        kept = cohort.dropna(subset=column)
        assert (plain.samples, plain.events, plain.left_out) == (200, cohort["event"].sum(), 0)
        assert (adjusted.samples, adjusted.events) == (160, kept["event"].sum())
        assert (plain.loss_follows_clusters, adjusted.loss_follows_clusters) == (False, follows)
        assert ("40 of the 40 samples of cluster 3" in str(adjusted.note)) == follows


def test_a_fixed_time_leads_and_a_median_of_few_patients_is_thin():
    time = np.r_[np.linspace(100, 1500, 57), 3000, 3500, 4000, np.linspace(30, 1800, 60)]
    event = np.r_[np.arange(57) < 6, [True] * 63]
    table = pd.DataFrame({"cluster": np.repeat([1, 2], 60), "time": time, "event": event})
    tables = kaplan_meier(table["cluster"], table, unit="Days")
    summary, fixed = tables["survival_summary"], tables["survival_at"]
    assert summary[["median", "at_risk", "thin"]].to_numpy().tolist() == [
        [3500, 2, True],
        [915, 31, False],
    ]
    lead = fixed[fixed["lead"]]
    assert list(lead["label"]) == ["3 years"] * 2 and not lead["thin"].any()
    assert list(lead["survival"]) == pytest.approx([0.9, np.mean(time[60:] > 3 * 365.25)])


def test_survival_past_the_last_follow_up_is_unknown():
    table = pd.DataFrame({"cluster": [1, 1, 2, 2], "time": [1, 2, 1, 2], "event": [1, 0, 1, 1]})
    found = kaplan_meier(table["cluster"], table, [2, 3])["survival_at"]["survival"]
    assert list(found) == pytest.approx([0.5, np.nan, 0, 0], nan_ok=True)


@pytest.mark.parametrize("function", [kaplan_meier, cox_models, cluster_tests])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(event=t["event"] + 1), "'event' holds '2'"),
        (lambda t: t.assign(event="Dead"), "'event' holds 'Dead'"),
        (lambda t: t.assign(time=-1), "'time' holds '-1'"),
        (lambda t: t.rename(columns={"time": "os"}), "needs the columns 'time' and 'event'"),
        (lambda t: t.rename(index=str), "Index both by the same sample ids"),
        (lambda t: pd.concat([t, t]), "several rows"),
    ],
)
def test_survival_that_would_be_misread_is_refused(cohort, function, change, message):
    with pytest.raises(InputError, match=message):
        function(cohort["cluster"], change(cohort))


def test_whole_numbers_are_numeric_unless_they_are_few(cohort):
    clinical = pd.DataFrame({"age": cohort["age"].astype(int), "grade": cohort.index % 3})
    found = cluster_tests(cohort["cluster"], None, clinical.iloc[5:], cap=0)
    assert list(found["test"]) == ["kruskal", "chi2"]
