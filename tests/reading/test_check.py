"""What `check` says of a cohort."""

import numpy as np
import pytest

from omigraph.core.errors import InputError
from omigraph.preprocessing.prepare import prepare
from reading_stage import advice, matrix, read, saved, text


def test_the_overview_shows_what_was_understood(tmp_path):
    rna = matrix(5, 4).assign(g3=0.0).T.assign(Description="a gene").T
    views = {"a": saved(rna, tmp_path / "a.tsv"), "b": saved(matrix(3), tmp_path / "b.tsv")}
    table = "id,y,t,e\ns0,x,5,1\ns1,x,6,0\ns2,z,9,0\ns3,,,\n"
    settings = {"label": "y", "survival": {"time": "t", "event": "e"}}
    shown = read(views, samples=text(tmp_path / "s.csv", table), **settings).overview
    for part in (
        "5 samples in columns ('s0', 's1', 's2'): 5 kept; 3 in another view, 3 in all",
        "4 features ('g0', 'g1', 'g2'): 3 used to classify, 3 to find subtypes",
        "25.0% zeros",
        "Columns left out (about the features): 'Description'",
        "label y: x (2), z (1); 2 missing",
        "survival: 1 events, 2 censored, 2 unknown",
    ):
        assert part in shown


@pytest.mark.parametrize(
    "options", [{"transform": "log_cpm"}, {"transform": "log1p", "top_variance": 2100}]
)
def test_the_features_counted_are_those_that_each_analysis_gets(tmp_path, options):
    rng = np.random.default_rng(0)
    counts = matrix(6, 2600) * 0 + rng.poisson(rng.lognormal(4, 2, 2600), (6, 2600))
    cohort = read({"path": saved(counts, tmp_path / "v.tsv"), **options})
    for column, everything in (("features_used", True), ("features_clustered", False)):
        prepared = prepare(cohort.views["v"], options, all_features=everything)
        assert cohort.qc.at["v", column] == len(prepared.features) < 2600


def test_brain_volumes_are_not_taken_for_counts(tmp_path):
    rng = np.random.default_rng(0)
    volumes = (matrix(8, 60) / 20 + 1) * rng.lognormal(8, 2, 60)
    volumes.round(1).to_csv(tmp_path / "aseg.tsv", sep="\t", index_label="Measure:volume")
    with pytest.raises(InputError, match="volumes") as error:
        read(tmp_path / "aseg.tsv")
    assert advice(error.value) == {"transform": "log1p"}
    assert read({"path": tmp_path / "aseg.tsv", "transform": "log1p"}).frame().shape == (8, 60)


def test_a_view_in_which_nothing_varies_is_refused(tmp_path):
    with pytest.raises(InputError, match="none of its features varies"):
        read(saved(matrix() * 0 + 1.5, tmp_path / "v.tsv"))


@pytest.mark.parametrize(
    ("code", "scale", "noted"), [(-999, 1, True), (99, 1, True), (99, 40, False)]
)
def test_a_code_far_from_the_values_is_pointed_out(tmp_path, code, scale, noted):
    frame = matrix(8, 40).clip(-2, 2) * scale
    frame.iloc[3, 5] = code
    note = read(saved(frame, tmp_path / "v.tsv")).qc.at["v", "note"]
    assert (f"`missing: [{code}]`" in note) == noted
