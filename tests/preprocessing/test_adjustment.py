import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from omigraph import InputError
from omigraph.data.view import View
from omigraph.preprocessing.adjustment import refitted
from omigraph.preprocessing.covariates import covariate_table
from omigraph.preprocessing.new_samples import prepare_new
from omigraph.preprocessing.prepare import prepare

IDS = np.char.mod("s%03d", np.arange(300))


@pytest.fixture
def cohort():
    """The second of two sites is shifted, and has 1.5 to 3 times the spread."""
    rng, second = np.random.default_rng(0), np.arange(300) % 2 == 1
    values = rng.normal(size=(300, 40)) * np.where(second[:, None], np.linspace(1.5, 3, 40), 1)
    table = pd.DataFrame({"site": np.where(second, "b", "a"), "age": rng.normal(60, 9, 300)}, IDS)
    return View("v", IDS, IDS[:40], values + 4 * second[:, None]), table


def test_a_site_loses_its_spread_with_its_mean(cohort):
    view, table = cohort
    by_site = pd.DataFrame(prepare(view, {}, table).values, IDS).groupby(table["site"])
    assert abs(by_site.mean()).max(axis=None) < 0.01
    assert by_site.std().to_numpy() == pytest.approx(1, abs=0.12)


def test_a_refit_is_least_squares_on_the_training_samples_alone(cohort):
    view, table = cohort
    age = table[["age"]]
    expected = view.values - LinearRegression().fit(age[:200], view.values[:200]).predict(age)
    found = refitted(prepare(view, {}, age), age, IDS[:200]).values
    assert found == pytest.approx(expected / np.sqrt(np.mean(expected**2, axis=0)), abs=1e-4)


def test_a_refitted_view_prepares_new_samples_as_it_did_its_held_out_ones(cohort):
    view, table = cohort
    table["pair"] = (np.arange(300) // 2).astype(str)
    table.loc[IDS[[5, 250]], "site"] = [None, "a rare one"]
    trained = refitted(prepare(view, {}, table), table, IDS[:200])
    new = prepare_new(view.only(IDS[200:]), trained, table.drop(columns="pair"))
    assert new.values == pytest.approx(trained.values[200:], abs=1e-3)


def test_samples_without_a_value_are_counted(cohort):
    table = cohort[1].assign(pair=(np.arange(300) // 2).astype(str))
    table.loc[IDS[:7], "age"] = np.nan
    found = covariate_table(table).set_index("variable")
    assert found["missing"].tolist() == [0, 7, 0] and found["in_small_blocks"]["pair"] == 300
    assert "7 samples without a value were kept, as average" in found["treatment"]["age"]


def test_ancestry_needs_genotypes(cohort):
    with pytest.raises(InputError, match="`ancestry` needs genotypes"):
        prepare(cohort[0], {"ancestry": 2})


def test_integers_are_numbers_or_codes_as_in_a_sample_table(cohort):
    view, table = cohort
    whole = pd.DataFrame({"age": table["age"].astype(int), "pair": np.arange(300) // 2}, IDS)
    prepared = prepare(view, {}, whole.assign(site=np.arange(300) % 3))
    assert ["levels" in term for term in prepared.recipe.covariates] == [False, True, True]
    terms = refitted(prepared, whole.assign(site=np.arange(300) % 3), IDS[:200]).recipe.covariates
    assert [term["name"] for term in terms] == ["age", "site"]
