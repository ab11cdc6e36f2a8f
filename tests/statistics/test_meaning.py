import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from omigraph.preprocessing.prepared import Prepared
from omigraph.reading.sheet import candidate_confounders
from omigraph.statistics.confounding import VIEWS, confounding
from omigraph.statistics.enrichment import agreement, enrichment
from omigraph.statistics.sample_map import sample_map

IDS = np.array([f"s{number:03}" for number in range(180)])
CLUSTERS = pd.Series(np.arange(180) % 3 + 1, IDS)


def view(name, seed, width=40, shift=2.0):
    """Feature j of the first three is higher in cluster j + 1."""
    values = np.random.default_rng(seed).normal(size=(180, width))
    values[:, :3] += shift * np.eye(3)[CLUSTERS - 1]
    features = np.array([f"f{number:02}" for number in range(width)])
    return Prepared(name, "continuous", IDS, features, stats.zscore(values).astype(np.float32))


def test_enrichment_equals_fisher_and_mann_whitney():
    rng = np.random.default_rng(0)
    high = rng.random(180) < np.where(CLUSTERS == 2, 0.7, 0.2)
    table = pd.DataFrame({"stage": np.where(high, "IV", "I"), "age": rng.poisson(50, 180)}, IDS)
    table["age"] = (table["age"] - 4 * (CLUSTERS == 2)).astype(float)
    found = enrichment(CLUSTERS, table.iloc[::-1], "clinical")
    level, numeric = found.query("cluster == 2 and level != 'I'").itertuples()
    inside = CLUSTERS == 2
    fisher = stats.fisher_exact(pd.crosstab(inside, high))
    assert (level.count, level.p) == (np.sum(high & inside), pytest.approx(fisher.pvalue))
    ranks = stats.mannwhitneyu(table["age"][inside], table["age"][~inside], use_continuity=False)
    assert (numeric.median, numeric.p) == (table["age"][inside].median(), pytest.approx(ranks[1]))
    assert level.residual > 0 > numeric.residual


def test_agreement_uses_the_labelled_samples():
    known = CLUSTERS.astype(str).mask(np.arange(180) % 7 == 0, "other").iloc[:100]
    found = agreement(CLUSTERS, pd.DataFrame({"known": known, "flat": "a"})).set_index("variable")
    pair = CLUSTERS.iloc[:100], known
    expected = [100, adjusted_mutual_info_score(*pair), adjusted_rand_score(*pair), 0.85]
    assert list(found.loc["known", ["samples", "ami", "ari", "purity"]]) == pytest.approx(expected)
    assert np.isnan(found.at["flat", "ami"])


def test_candidate_confounders_are_found_by_the_words_of_their_names():
    names = [
        "Sex",
        "patient.gender",
        "plateID",
        "label",
        "tumor_site",
        "sussex",
        "age",
        "lab_value",
    ]
    expected = {"Sex": "sex", "patient.gender": "sex", "plateID": "batch", "age": "regressed"}
    assert candidate_confounders(names, ["age"]) == expected


def test_only_clusters_that_follow_a_nuisance_are_flagged():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "sex": np.where((CLUSTERS == 1) ^ (rng.random(180) < 0.05), "f", "m"),
            "gender": np.where(rng.random(180) < np.where(CLUSTERS == 1, 0.7, 0.4), "f", "m"),
            "batch": np.where(CLUSTERS == 3, 99.0, rng.integers(12, size=180)),
            "plate": rng.integers(90, size=180).astype(str),
            "age": rng.normal(size=180),
        },
        IDS,
    )
    views = [view("a", 0), view("b", 1).only(IDS[CLUSTERS != 2])]
    found = confounding(CLUSTERS, table, candidate_confounders(table, ["age"]), views).set_index(
        "variable"
    )
    assert set(found.index[found["flagged"]]) == {"sex", "batch", VIEWS}
    assert found.at["batch", "note"].startswith("Cluster 3 mainly follows batch")
    assert found.at["gender", "p"] < 0.01 and found.at["plate", "strength"] < 0.4
    assert confounding(CLUSTERS, table, {}, views[:1]).empty


def test_the_map_is_the_pca_of_equally_weighted_views():
    views = [view("a", 0, 6), view("b", 1, 18)]
    found = sample_map(views)
    pca = PCA(2)
    points = pca.fit_transform(np.hstack([v.values / np.sqrt(len(v.features)) for v in views]))
    assert np.abs(found[["x", "y"]]).to_numpy() == pytest.approx(np.abs(points), abs=1e-3)
    assert found.at[0, "x_share"] == pytest.approx(pca.explained_variance_ratio_[0], abs=1e-4)


def test_samples_that_lack_views_are_not_pulled_to_the_maps_centre():
    views = [view(name, seed, 4, shift=8) for seed, name in enumerate("abc")]
    found = sample_map([views[0], *(v.only(IDS[:90]) for v in views[1:])])
    radius = np.hypot(found["x"], found["y"])
    assert radius[90:].mean() == pytest.approx(radius[:90].mean(), rel=0.1)
