"""Which rows and columns are samples and features."""

import numpy as np
import pandas as pd
import pytest

from messy_tables import clean, messy
from omigraph.core.errors import InputError
from reading_stage import advice, matrix, read, saved, text

CLEAN = matrix(8, 40) + np.random.default_rng(1).normal(8, 2, 40).round(2)


def listing(folder, ids):
    return text(folder / "s.csv", "id,y\n" + "".join(f"{name},a\n" for name in ids))


def beside(**columns):
    """CLEAN with further columns in its file."""
    return CLEAN.T.assign(**columns).T


@pytest.mark.parametrize("seed", range(24))
def test_added_columns_and_header_rows_give_the_clean_result_or_advice_that_does(tmp_path, seed):
    rng = np.random.default_rng(seed)
    table = clean(rng)
    view = {"path": text(tmp_path / "v.tsv", messy(table, rng)), "transform": "none"}
    settings = {"samples": listing(tmp_path, table.columns[1:])} if seed % 2 else {}
    for _ in range(3):
        try:
            found = read(view, **settings).frame()
            break
        except InputError as error:
            view |= advice(error)
    else:
        found = read(view, **settings).frame()
    pd.testing.assert_frame_equal(found, table.T.sort_index())


def test_samples_that_the_table_lacks_still_load(tmp_path):
    frame = CLEAN.rename({"s7": "pool"})
    cohort = read(saved(frame, tmp_path / "v.tsv"), samples=listing(tmp_path, frame.index[:5]))
    assert len(cohort.frame()) == 8
    assert "values like theirs: 'pool'" in cohort.qc.at["v", "note"]


def test_words_and_values_that_agree_leave_a_column_out(tmp_path):
    cohort = read(saved(beside(score=np.arange(40) * 9), tmp_path / "v.tsv"))
    pd.testing.assert_frame_equal(cohort.frame(), CLEAN)
    assert "Columns left out (about the features): 'score'" in cohort.overview


@pytest.mark.parametrize("side", ["columns", "rows"])
def test_a_doubt_is_settled_either_way(tmp_path, side):
    frame = beside(blank=CLEAN.mean() / 1000)
    view = {"path": saved(frame if side == "columns" else frame.T, tmp_path / "v.tsv")}
    view["samples_in"] = side
    with pytest.raises(InputError, match=f"the {side} 'blank' may not be samples") as error:
        read(view)
    pd.testing.assert_frame_equal(read(view | advice(error.value)).frame(), CLEAN)
    assert len(read(view | {"include": ["blank"]}).frame()) == 9
    assert len(read(view, samples=listing(tmp_path, frame.index)).frame()) == 9


def test_two_views_do_not_vouch_for_each_others_q_values(tmp_path):
    views = {n: saved(beside(qvalue=np.linspace(0, 1, 40)), tmp_path / f"{n}.tsv") for n in "ab"}
    assert list(read(views).samples.index) == list(CLEAN.index)


def test_time_points_and_shifted_groups_are_samples(tmp_path):
    ids = [
        f"{arm}_{n}_{when}" for arm in ("RT", "ctrl") for n in (1, 2) for when in ("pre", "post")
    ]
    frame = CLEAN.set_axis(ids).add([6] * 4 + [0] * 4, axis=0)
    assert len(read(saved(frame, tmp_path / "v.tsv")).frame()) == 8


def test_a_sample_full_of_text_is_not_dropped(tmp_path):
    view = {"path": saved(beside(s8=["<LOD"] * 35 + [3.5] * 5), tmp_path / "v.tsv")}
    with pytest.raises(InputError, match=r"column 's8' holds text.*`missing`"):
        read(view)
    assert read(view | {"missing": ["<lod"]}).frame().loc["s8"].count() == 5


def test_an_outcome_among_the_features_is_refused(tmp_path):
    path = saved(CLEAN.assign(diagnosis=[0, 1] * 4).T, tmp_path / "v.tsv")
    view = {"path": path, "samples_in": "rows"}
    with pytest.raises(InputError, match="'diagnosis' seem to describe the samples") as error:
        read(view)
    pd.testing.assert_frame_equal(read(view | advice(error.value)).frame(), CLEAN)


@pytest.mark.parametrize(
    "top",
    [
        ["", "A", "A", "A", "A", "B", "B", "B", "B"],
        ["group", "case", "", "", "", "control", "case", "", "control"],
        ["", *"12345678"],
    ],
)
def test_a_row_above_the_names(tmp_path, top):
    content = "\t".join(top) + "\n" + CLEAN.T.to_csv(sep="\t", index_label="gene")
    pd.testing.assert_frame_equal(read(text(tmp_path / "v.tsv", content)).frame(), CLEAN)


def test_two_quantities_under_each_barcode(tmp_path):
    ids = [f"TCGA-AB-000{n}-01A" for n in range(8)]
    table = pd.concat({"raw_count": CLEAN * 100, "scaled_estimate": CLEAN}).rename(
        dict(zip(CLEAN.index, ids, strict=True))
    )
    table = table.swaplevel().sort_index().T
    view = {"path": text(tmp_path / "v.tsv", table.to_csv(sep="\t")), "transform": "none"}
    with pytest.raises(InputError, match="several columns for each sample") as error:
        read(view, ids="tcga")
    np.testing.assert_allclose(read(view | advice(error.value), ids="tcga").frame(), CLEAN * 100)


@pytest.mark.parametrize(
    "added",
    [matrix(["PC1", "PC2"], 40), (CLEAN * 1.1).rename(lambda name: f"{name}(norm)")],
    ids=["a family of other values", "each sample again"],
)
def test_numbered_columns_that_are_no_samples(tmp_path, added):
    view = {"path": saved(pd.concat([CLEAN, added]), tmp_path / "v.tsv")}
    with pytest.raises(InputError) as error:
        read(view)
    pd.testing.assert_frame_equal(read(view | advice(error.value)).frame(), CLEAN)


@pytest.mark.parametrize(
    "added",
    [
        (CLEAN * 0.9).rename(lambda name: f"{name}_adjusted"),
        CLEAN.groupby(["Tumor"] * 4 + ["Normal"] * 4).mean().round(3),
        CLEAN.groupby(list("aaaabbbb"))
        .agg(["mean", "std"])
        .stack(future_stack=True)
        .set_axis(["a Average", "a Stdev", "b Average", "b Stdev"]),
    ],
    ids=["each sample again", "group means", "summaries by class"],
)
def test_columns_derived_from_the_listed_samples(tmp_path, added):
    view = {"path": saved(pd.concat([CLEAN, added]), tmp_path / "v.tsv")}
    table = listing(tmp_path, CLEAN.index)
    try:
        cohort = read(view, samples=table)
    except InputError as error:
        cohort = read(view | advice(error), samples=table)
    pd.testing.assert_frame_equal(cohort.frame(), CLEAN)


@pytest.mark.parametrize(
    "ids",
    [
        ["A549", "HeLa", "MCF7", "K562", "RT4", "PC3", "MZ2", "LOD1"],
        [f"P{n}_{visit}" for n in range(4) for visit in ("start", "end")],
        [f"{line}_{part}" for line in "ABCD" for part in ("total", "nuclear")],
    ],
)
def test_samples_whose_names_hold_a_word_for_a_quantity(tmp_path, ids):
    assert len(read(saved(CLEAN.set_axis(ids), tmp_path / "v.tsv")).frame()) == 8


def test_a_first_row_of_library_sizes_is_no_feature(tmp_path):
    frame = pd.concat([CLEAN.sum(axis=1).rename("Library size"), CLEAN], axis=1)
    pd.testing.assert_frame_equal(read(saved(frame, tmp_path / "v.tsv")).frame(), CLEAN)


def test_a_feature_named_like_a_covariate_is_told_by_its_values(tmp_path):
    frame = CLEAN.rename(columns={"g0": "TIME"})
    pd.testing.assert_frame_equal(read(saved(frame, tmp_path / "v.tsv")).frame(), frame)
    for times in ([6, 12] * 4, frame["TIME"] * 100):
        with pytest.raises(InputError, match="'TIME' seem to describe the samples"):
            read(saved(frame.assign(TIME=times), tmp_path / "v.tsv"))


def test_a_deep_sample_is_kept_but_not_other_large_values(tmp_path):
    rng = np.random.default_rng(0)
    ids = ["Blood", "Brain", "Fat", "Heart", "Kidney", "Liver", "Lung", "Muscle"]
    counts = (2 ** CLEAN.set_axis(ids)).round()
    counts.loc["Muscle"] *= 60
    view = {"path": saved(counts, tmp_path / "v.tsv"), "transform": "log_cpm"}
    pd.testing.assert_frame_equal(read(view).frame(), counts)
    counts.loc["Muscle"] = rng.permutation(counts.loc["Muscle"])
    with pytest.raises(InputError, match="'Muscle' may not be samples"):
        read(view | {"path": saved(counts, tmp_path / "v.tsv")})


@pytest.mark.parametrize("corner", ["id", ""])
def test_a_second_block_with_numeric_ids_is_refused(tmp_path, corner):
    blocks = [CLEAN.set_axis(range(n, n + 8)).T.to_csv(index_label=corner) for n in (101, 109)]
    with pytest.raises(InputError, match=r"second header \(109, ...\) below the row 'g39'"):
        read(text(tmp_path / "v.csv", "\n".join(blocks)))


def test_footnotes_are_no_features_but_an_unmeasured_feature_is(tmp_path):
    frame = CLEAN.assign(g40=np.nan)
    noted = frame.assign(**{"*log2": np.nan, "n = 8": np.nan})
    pd.testing.assert_frame_equal(read(saved(noted, tmp_path / "v.tsv")).frame(), frame)
