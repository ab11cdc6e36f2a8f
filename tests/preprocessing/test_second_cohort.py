"""New samples from another platform: their features, transform and units."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from omigraph import GSSL, Dataset, InputError, Preprocessor, read_dataset, shared_features
from omigraph.data.view import View
from omigraph.preprocessing.matching import candidates
from omigraph.reading.genotypes import genotypes_of
from omigraph.simulate import cohort

SIMULATED = cohort(200, 3, {"rna": 300}, effect=1.2, missing=0)
RNA, TRUTH = SIMULATED.views["rna"], SIMULATED.samples["subtype"]
LOGS = RNA + np.random.default_rng(0).normal(8, 1, 300)


def with_transform(frame, transform):
    return Dataset({"rna": frame}, options={"rna": {"transform": transform}})


def scores(training, new, **settings):
    return np.asarray(Preprocessor(**settings).fit(training).transform(new))


def test_each_cohort_has_its_own_transform():
    counts, arrays = with_transform((2 ** LOGS[:120]).round(), "log_cpm"), LOGS[120:]
    found = scores(counts, with_transform(arrays, "none"), rescale=True)
    expected = ((arrays - arrays.mean()) / arrays.std(ddof=0)).sort_index(axis=1)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    with pytest.raises(InputError, match=r"trained on counts.*transform: none"):
        scores(counts, {"rna": arrays}, rescale=True)


def test_training_on_shared_features_imputes_nothing_and_forcing_lowers_confidence():
    old, panel = {"rna": RNA[:120], "other": RNA[:120]}, {"rna": RNA[120:].iloc[:, ::5]}
    shared = shared_features(old, panel)
    assert shared.shape == (120, 60)
    table = GSSL().fit(shared, TRUTH).predict_table(panel)
    assert not table["imputed"].any()
    model = GSSL().fit({"rna": RNA[:120]}, TRUTH)
    forced, whole = (
        model.predict_table(panel, min_overlap=0.1),
        model.predict_table({"rna": RNA[120:]}),
    )
    assert np.allclose(forced["imputed"], 0.8) and forced["note"].str.contains("80% of").all()
    assert forced["confidence"].median() < min(whole["confidence"].median(), 0.99)
    with pytest.raises(InputError, match="shares 0 measured features"):
        shared_features(old, {"rna": RNA.add_prefix("x")})


def test_a_panel_does_not_set_the_depth_of_training_counts():
    counts = with_transform((2**LOGS).round(), "log_cpm")
    shared = shared_features(counts, with_transform(LOGS.iloc[:, :3], "none"))
    whole = Preprocessor().fit_transform(counts).views["rna"]
    assert Preprocessor().fit_transform(shared).views["rna"].equals(whole[sorted(RNA.columns[:3])])


@pytest.mark.parametrize("rescale", [False, True])
def test_repeated_symbols_match_in_any_order(rescale):
    repeated = LOGS.set_axis([*RNA.columns[:270], *RNA.columns[:30]], axis=1)
    old, new = repeated[:120], repeated[120:]
    calls = [
        GSSL().fit(training, TRUTH).predict_table(unseen, rescale=rescale)
        for training, unseen in ((old, new), (old.iloc[:, ::-1], new), (old, new.iloc[:, ::-1]))
    ]
    assert calls[0]["predicted"].equals(calls[1]["predicted"])
    assert np.allclose(calls[0]["confidence"], [c["confidence"] for c in calls[1:]], atol=0.01)


def test_symbols_and_versions_match_where_names_fail():
    expected = scores(RNA[:120], RNA[120:])
    np.testing.assert_allclose(scores(RNA[:120], RNA[120:].add_suffix("|71")), expected)
    genes = RNA.set_axis([f"ENSG{n:011}" for n in range(300)], axis=1)
    found = scores(genes[:120].add_suffix(".1"), genes[120:].add_suffix(".12"))
    np.testing.assert_allclose(found, scores(genes[:120], genes[120:]))


def genotypes(counts, variants, counted, other, positions=True):
    known = {
        "variant": variants,
        "chromosome": ["1"] * 4,
        "position": np.arange(1, 5) * positions,
        "counted": list(counted),
        "other": [allele.strip() for allele in other],
    }
    names = np.array(
        [f"{variant}_{allele}" for variant, allele in zip(variants, counted, strict=True)]
    )
    annotation = {key: np.array(values) for key, values in known.items()}
    return [
        View("snps", np.arange(40).astype(str), names, counts, "genotype", annotation=annotation)
    ]


COUNTS = np.random.default_rng(0).integers(0, 3, (40, 4)).astype(np.int8)
RS, UNNAMED = ["rs1", "rs2", "rs3", "rs4"], ["1:1", "1:2", "1:3", "1:4"]


@pytest.mark.parametrize(
    ("new", "imputed"),
    [
        (genotypes(2 - COUNTS, RS, "GCTT", "    ", positions=False), 0),  # PLINK's .raw
        (genotypes(2 - COUNTS, UNNAMED, "GCTT", "AACA"), 0),  # by position
        (genotypes(COUNTS, RS, "TTGT", "CGAA"), 0.25),  # the other strand: A/T is in doubt
        (genotypes(COUNTS, RS, "ACCA", "GGTT"), 0.25),  # rs2 has other alleles
    ],
)
def test_variants_match_by_identity_and_are_flipped(new, imputed):
    training = genotypes(COUNTS, RS, "AACA", "GCTT")
    steps = Preprocessor().fit(training)
    (found,) = steps.prepare(new)
    assert np.allclose(found.imputed, imputed)
    same = np.isclose(found.values, steps.views_[0].values, atol=1e-5).all(axis=0)
    assert same.mean() == 1 - imputed


@pytest.mark.parametrize("offset", [0, 8])
@pytest.mark.parametrize(
    "changed",
    [lambda x: x * np.log(2), lambda x: x / np.log(2), lambda x: 1 / (1 + 2**-x), lambda x: 0 * x],
)
def test_other_units_are_flagged_and_the_same_are_not(changed, offset):
    values = RNA + offset
    steps = Preprocessor().fit(values[:120])
    assert steps.prepare(changed(values[120:]))[0].other_units.all()
    one_subtype = values[120:][TRUTH[120:] == TRUTH.iloc[0]]
    for like in (values[120:], one_subtype, values[120:121]):
        assert not steps.prepare(like)[0].other_units.any()


def test_one_empty_sample_is_flagged_and_an_empty_view_cannot_be_rescaled():
    model = GSSL().fit(RNA[:120], TRUTH)
    (row,) = model.predict_table(0 * RNA[120:121]).itertuples()
    assert row.unlike_training and "other units" in row.note and row.confidence < 0.5
    with pytest.raises(InputError, match="no feature varies"):
        model.predict(0 * RNA[120:], rescale=True)


def test_a_wide_view_is_transformed_without_a_copy():
    values = np.random.default_rng(0).random((200, 40_000), np.float32)
    values[:, 7] = 0.5
    data = Dataset(values)
    tracemalloc.start()
    Preprocessor("logit", top_variance=None, n_jobs=1).fit(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.6 * values.nbytes


def test_plinks_raw_file_gives_the_values_of_its_bed(real):
    def read(name):
        view = {"path": str(real / "data/formats/plink" / name)}
        return read_dataset({"datasets": {"people": {"views": {"snps": view}}}})

    steps = Preprocessor().fit(read("hapmap.bed"))
    (own,), (other,) = (steps.prepare(read(name)) for name in ("hapmap.bed", "hapmap.raw"))
    assert np.array_equal(own.imputed, other.imputed) and np.array_equal(own.values, other.values)


def test_variants_that_format_1_named_by_their_place_are_found():
    sites = [(None, "chr1", 5, "A", "G"), ("rs7", "chr2", 9, "C", "T"), (None, "23", 8, "A", "C")]
    raw = genotypes_of(np.zeros((3, 1), np.int8), sites, np.array(["s"]))
    view = View("snp", raw.columns, raw.rows, raw.values.T, "genotype")
    view = replace(view, annotation=raw.annotation["rows"])
    found = candidates(np.array(["chrX:8_A", "rs7_C", "chr1:5_A", "chr1:6_A"]), {}, view)
    assert found[["feature", "column"]].to_numpy().tolist() == [[0, 2], [1, 1], [2, 0]]
    assert candidates(np.array(["rs7_C", "rs8_A"]), {}, view)["column"].tolist() == [1]
