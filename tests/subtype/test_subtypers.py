import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from omigraph import NEMO, SNF, Dataset, FHClust, InputError
from omigraph.core.storage import read_table
from omigraph.simulate import cohort
from projects import small_project

MADE = cohort(90, 2, dict.fromkeys("ab", 100), effect=3, missing=0)


@pytest.mark.parametrize("estimator", [FHClust, NEMO, SNF])
def test_labels_follow_the_users_index(estimator):
    ids = np.random.default_rng(0).permutation(90)
    views = {name: frame.set_axis(ids) for name, frame in MADE.views.items()}
    views["b"] = views["b"].iloc[::-1]
    model = clone(estimator(n_clusters=2, n_jobs=1))
    labels = model.fit_predict(views)
    assert labels.index.tolist() == ids.tolist()
    assert adjusted_rand_score(labels, MADE.samples["subtype"]) > 0.9
    assert model.n_clusters_ == 2


def test_only_snf_leaves_out_samples_that_lack_a_view():
    views = {"a": MADE.views["a"], "b": MADE.views["b"][10:]}
    assert [len(kind().fit(views).labels_) for kind in (FHClust, NEMO, SNF)] == [90, 90, 80]


def test_memberships_sum_to_one_and_peak_at_the_label():
    model = FHClust(random_state=np.random.RandomState(1)).fit(MADE.views)
    assert np.allclose(model.memberships_.sum(axis=1), 1)
    assert model.memberships_.idxmax(axis=1).tolist() == model.labels_.tolist()


def test_a_mudata_gives_the_same_clusters():
    mudata, anndata = pytest.importorskip("mudata"), pytest.importorskip("anndata")
    parts = {name: anndata.AnnData(frame) for name, frame in MADE.views.items()}
    assert FHClust().fit_predict(mudata.MuData(parts)).equals(FHClust().fit_predict(MADE.views))


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (FHClust("auto"), "n_clusters is 'auto'"),
        (FHClust(1), "at least 2"),
        (FHClust(91), "between 2 and 90"),
        (FHClust(max_clusters=None), "max_clusters is None"),
        (NEMO(n_neighbors=2.5), "n_neighbors is 2.5"),
        (SNF(n_rounds=0), "n_rounds is 0"),
    ],
)
def test_a_bad_parameter_is_named(model, words):
    with pytest.raises(InputError, match=words):
        model.fit(MADE.views)


@pytest.mark.parametrize("estimator", [FHClust, NEMO])
def test_new_samples_join_their_subtype(estimator):
    data = Dataset(MADE.views)
    model = estimator(2).fit(data[:60])
    found = pd.concat([model.labels_, model.predict(data[60:])])
    assert adjusted_rand_score(found, MADE.samples["subtype"]) > 0.9
    assert model.predict(data[:60]).equals(model.labels_)


@pytest.mark.parametrize("estimator", [FHClust, NEMO])
def test_duplicates_change_no_cluster_and_join_their_original(estimator):
    once = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 200))).rename("s{:02}".format)
    twice = pd.concat([once, once.rename("{} again".format)])
    alone, found = (estimator().fit_predict(frame).to_numpy() for frame in (once, twice))
    assert adjusted_rand_score(found, np.tile(alone, 2)) == 1


def test_a_view_of_weight_0_has_no_say():
    other = cohort(90, 3, {"b": 300}, effect=5, missing=0, seed=1).views["b"]
    views = {"a": MADE.views["a"], "b": other}
    found = NEMO().fit_predict(Dataset(views, options={"b": {"weight": 0}}))
    assert found.equals(NEMO().fit_predict(views["a"]))
    with pytest.raises(InputError, match="Every view has `weight: 0`"):
        NEMO().fit(Dataset(views, options={name: {"weight": 0} for name in views}))


def test_rules_and_estimators_give_the_same_clusters(workflow):
    estimators = {"fhclust": FHClust, "nemo": NEMO}
    config = small_project(workflow.folder) | {"seed": 3, "subtype": {"methods": [*estimators]}}
    config["subtype"] |= {"chunks": 2, "resamples": 2}
    paths = {method: f"results/mine/work/subtype/{method}/clusters.tsv" for method in estimators}
    workflow.run(config, *paths.values())
    views = {
        name: pd.read_csv(workflow.folder / view["path"], sep="\t", index_col=0)
        for name, view in config["datasets"]["mine"]["views"].items()
    }
    views = {name: frame if len(frame) == 90 else frame.T for name, frame in views.items()}
    for method, estimator in estimators.items():
        written = read_table(workflow.folder / paths[method]).set_index("sample")
        assert written["cluster"].equals(estimator(random_state=3).fit_predict(views))
    tree = read_table(workflow.folder / "results/mine/work/subtype/fhclust/tree.tsv")
    own = FHClust(n_resamples=2, random_state=3).fit(views).tree_
    assert np.allclose(tree["stability"], own["stability"], atol=1e-4, equal_nan=True)
