import numpy as np
import pandas as pd
import pytest
from benchmarks.second_cohorts import breast_halves, colorectal
from sklearn.neighbors import NearestNeighbors

from omigraph import InputError, Preprocessor, external_validation, transfer_subtypes
from omigraph.simulate import cohort
from omigraph.statistics.reproducibility import NO, TOO_FEW, YES

SIMULATED = cohort(180, 3, {"rna": 150}, effect=1.5, missing=0)
RNA, TRUTH = SIMULATED.views["rna"], SIMULATED.samples["subtype"]
OLD, NEW = RNA[:90], RNA[90:]


def test_planted_subtypes_reproduce_with_scikit_learns_neighbours():
    assigned, table = transfer_subtypes(OLD, TRUTH, NEW)
    assert (table["verdict"] == YES).all()
    scores = np.asarray(Preprocessor().fit(OLD).transform(NEW))
    neighbours = NearestNeighbors(n_neighbors=1, metric="cosine").fit(scores).kneighbors()[1][:, 0]
    calls = assigned["cluster"].to_numpy()
    expected = pd.Series(calls == calls[neighbours]).groupby(calls).mean()
    assert np.allclose(table["in_group_proportion"], expected)


def test_an_absent_subtype_does_not_reproduce():
    absent = TRUTH.iloc[0]
    table = transfer_subtypes(OLD, TRUTH, NEW[TRUTH[90:] != absent])[1].set_index("cluster")
    assert table.loc[absent, "verdict"] in (NO, TOO_FEW)
    assert (table.drop(absent)["verdict"] == YES).all()


@pytest.mark.parametrize("seed", range(3))
def test_noise_and_other_subtypes_do_not_reproduce(seed):
    rng = np.random.default_rng(seed)
    shuffled = pd.DataFrame(rng.permuted(NEW.to_numpy(), axis=0), NEW.index, NEW.columns)
    renamed = NEW.set_axis(rng.permutation(NEW.columns), axis=1)
    for new in (shuffled, renamed):
        table = transfer_subtypes(OLD, TRUTH, new, rescale=True)[1]
        assert table["verdict"].isin([NO, TOO_FEW]).all()


def test_a_patients_other_samples_are_no_neighbours():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 150)), columns=RNA.columns)
    twice, patients = pd.concat([noise, noise], ignore_index=True), np.tile(np.arange(60), 2)
    naive, grouped = (
        transfer_subtypes(OLD, TRUTH, twice, rescale=True, groups=g)[1] for g in (None, patients)
    )
    assert (naive["in_group_proportion"] == 1).all() and (grouped["p"] > 0.05).all()


def test_external_labels_match_in_any_case_and_sites_are_told_apart():
    calls = pd.DataFrame({"predicted": list("AB") * 10, "confidence": 0.9})
    calls["probability A"] = np.tile([0.9, 0.1], 10)
    calls["probability B"] = 1 - calls["probability A"]
    labels, sites = pd.Series(list("ab" * 5 + "ac" * 5)), pd.Series(np.repeat(["x", "y"], 10))
    by_site = external_validation(calls, labels, sites, training_groups=["x"])["group_scores"]
    assert by_site[["accuracy", "unseen"]].to_numpy().tolist() == [[1, False], [0.5, True]]
    with pytest.raises(InputError, match="Name them alike"):
        external_validation(calls, labels + "1")


def test_colorectal_classes_cross_from_counts_to_arrays(real):
    found = colorectal(real / "data")
    assert found["agreement"] >= 0.8 and found["sure and wrong"] <= 0.05 * found["sure"]


def test_the_basal_subtype_reproduces_in_half_of_bic_and_none_once_shuffled(real):
    found, shuffled = breast_halves(real / "data", 3)
    assert found.loc[found["basal"].idxmax(), "verdict"] == YES
    assert shuffled["verdict"].isin([NO, TOO_FEW]).all()
