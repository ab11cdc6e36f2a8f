import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.impute import KNNImputer
from sklearn.linear_model import LinearRegression

from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.data.view import View
from omigraph.preprocessing.imputation import NEIGHBOURS, impute
from omigraph.preprocessing.new_samples import prepare_new
from omigraph.preprocessing.prepare import prepare


def view_of(values, kind="continuous"):
    samples = np.array([f"s{row:03}" for row in range(len(values))])
    features = np.array([f"f{column:04}" for column in range(values.shape[1])])
    return View("view", samples, features, values, kind)


def part(view, rows, columns):
    values = view.values[np.ix_(rows, columns)]
    return View(view.name, view.samples[rows], view.features[columns], values, view.kind)


def with_gaps(values, rng, share=0.03):
    return np.where(rng.random(values.shape) < share, np.nan, values)


def counts(rng, samples=60, features=300):
    depth = rng.uniform(1, 3, (samples, 1))
    return rng.poisson(depth * rng.lognormal(4, 1.5, features)).astype(float), depth[:, 0]


@pytest.mark.parametrize("seed", range(3))
def test_imputation_equals_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    values = with_gaps(rng.normal(size=(50, 4200 if seed else 30)), rng).astype(np.float32)
    expected = KNNImputer(n_neighbors=NEIGHBOURS).fit_transform(values.astype(float))
    impute(values)
    assert np.mean(np.abs(values - expected) > 1e-4) < 1e-3  # Near ties may round either way.


@pytest.mark.parametrize(
    ("transform", "plain"),
    [
        ("none", lambda x: x),
        ("log1p", np.log1p),
        ("logit", lambda x: np.log(x / (1 - x))),
        ("clr", lambda x: np.log(x / stats.gmean(x, axis=1)[:, None])),
        ("rank_normal", lambda x: stats.norm.ppf(stats.rankdata(x, axis=0) / (len(x) + 1))),
    ],
)
def test_transforms_equal_their_formulas(transform, plain):
    values = np.random.default_rng(0).uniform(0.01, 0.99, (40, 25)).round(2)
    prepared = prepare(view_of(values), {"transform": transform})
    np.testing.assert_allclose(prepared.values, stats.zscore(plain(values)), atol=1e-5)


def test_variance_is_ranked_after_the_log_and_ties_break_by_name():
    base = np.tile([1.0, 2.0], 10)
    values = np.column_stack([1000 + 50 * base, base**3, base**3, base**3, base])
    view = part(view_of(values), np.arange(20), np.array([3, 2, 1, 0, 4]))
    kept = prepare(view, {"transform": "log1p", "top_variance": 2}).features
    assert list(kept) == ["f0001", "f0002"]


def test_incomplete_and_constant_parts_are_dropped():
    values = np.random.default_rng(0).normal(size=(30, 40))
    values[0, :12] = values[5:13, 20] = np.nan
    values[:, 30] = 0.1
    prepared = prepare(view_of(values))
    assert "s000" not in prepared.samples
    assert prepared.values.shape == (29, 38)
    assert not {"f0020", "f0030"} & set(prepared.features)
    assert np.isfinite(prepared.values).all()


@pytest.mark.parametrize("seed", range(4))
def test_order_and_threads_change_nothing(seed):
    rng = np.random.default_rng(seed)
    view = view_of(with_gaps(rng.normal(size=(45, 300)), rng))
    shuffled = part(view, rng.permutation(45), rng.permutation(300))
    with threads(2):
        other = prepare(shuffled, {"top_variance": 100})
    np.testing.assert_array_equal(prepare(view, {"top_variance": 100}).values, other.values)


def test_raw_counts_need_a_transform_and_none_is_obeyed():
    view = view_of(counts(np.random.default_rng(0))[0])
    with pytest.raises(InputError, match="log_cpm"):
        prepare(view)
    assert prepare(view, {"transform": "none"}).recipe.transform == "none"


def test_negative_values_refuse_a_log():
    with pytest.raises(InputError, match="transformed already"):
        prepare(view_of(np.random.default_rng(0).normal(size=(9, 9))), {"transform": "log1p"})


def test_log_cpm_removes_depth():
    values, depth = counts(np.random.default_rng(0))

    def tracks_depth(transform):
        scores = prepare(view_of(values), {"transform": transform}).values
        return abs(np.corrcoef(np.linalg.svd(scores)[0][:, 0], depth)[0, 1])

    assert tracks_depth("log1p") > 0.95
    assert tracks_depth("log_cpm") < 0.4


def test_genotype_filters():
    values = np.random.default_rng(0).integers(0, 3, (100, 30)).astype(np.int8)
    values[:10, 0] = -1
    values[:, 1] = np.arange(100) == 0
    values[:2, 2] = -1
    prepared = prepare(view_of(values, "genotype"))
    assert list(prepared.features[:2]) == ["f0002", "f0003"]
    assert np.isfinite(prepared.values).all()


def covariates_for(view, rng):
    n = len(view.samples)
    table = {"age": rng.normal(60, 9, n), "site": rng.choice(list("abc"), n)}
    return pd.DataFrame(table, view.samples)


def test_regress_out_leaves_least_squares_residuals():
    rng = np.random.default_rng(0)
    view = view_of(rng.integers(0, 3, (50, 12)).astype(np.int8), "genotype")
    covariates = covariates_for(view, rng)
    design = pd.get_dummies(covariates, dtype=float)
    residuals = view.values - LinearRegression().fit(design, view.values).predict(design)
    prepared = prepare(view, {}, covariates)
    np.testing.assert_allclose(prepared.values, stats.zscore(residuals), atol=1e-4)


@pytest.mark.parametrize("transform", ["none", "log1p", "log_cpm", "clr", "rank_normal"])
def test_a_training_sample_given_as_new_gets_its_own_values(transform):
    rng = np.random.default_rng(1)
    view = view_of(counts(rng)[0])
    covariates = covariates_for(view, rng)
    trained = prepare(view, {"transform": transform, "top_variance": 80}, covariates)
    alone = prepare_new(part(view, np.array([7]), rng.permutation(300)), trained, covariates)
    np.testing.assert_allclose(alone.values[0], trained.values[7], atol=1e-3)
