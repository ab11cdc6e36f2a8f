import pandas as pd
import pytest

from omigraph.core.errors import InputError
from reading_stage import matrix, read, saved, text


def two_views(folder, first, second):
    return {
        "a": saved(matrix(first), folder / "a.tsv"),
        "b": saved(matrix(second, seed=1, prefix="m"), folder / "b.tsv"),
    }


def barcodes(*endings, mark="-"):
    return [f"TCGA-AB-{ending}".replace("-", mark) for ending in endings]


def test_order_and_orientation_change_nothing(tmp_path):
    a, b = matrix(8), matrix(8, seed=1, prefix="m")
    saved(a.sample(frac=1, random_state=0), tmp_path / "a.tsv")
    b.sample(frac=1, random_state=1).to_csv(tmp_path / "b.csv")
    cohort = read({"b": tmp_path / "b.csv", "a": tmp_path / "a.tsv"})
    pd.testing.assert_frame_equal(cohort.frame("a"), a)
    pd.testing.assert_frame_equal(cohort.frame("b"), b)


def test_ids_that_allow_both_mean_columns_and_qc_says_so(tmp_path):
    views = {name: saved(matrix(), tmp_path / f"{name}.tsv") for name in "ab"}
    assert "taken from the columns" in read(views).qc.at["a", "note"]
    assert list(read({"path": views["a"], "samples_in": "rows"}).frame().index)[:1] == ["g0"]


def test_numbered_features_are_not_taken_for_numbered_samples(tmp_path):
    frame = matrix([str(n) for n in range(6)], 40, prefix="")
    sheet = text(tmp_path / "s.csv", "id,x\n" + "".join(f"{n},a\n" for n in range(6)))
    for table in (frame, frame.T):
        assert read(saved(table, tmp_path / "v.tsv"), samples=sheet).frame().shape == (6, 40)


def test_ids_stay_text(tmp_path):
    ids = ["001", "1", "1e5", "NA", "null"]
    sheet = text(tmp_path / "s.csv", "id,y\n001,01\n1,1\n1e5,None\nNA,-\nnull,\n")
    cohort = read(two_views(tmp_path, ids, ids), samples=sheet, label="y")
    assert list(cohort.samples.index) == list(cohort.sheet.index) == ids
    assert cohort.sheet["y"].fillna("unlabelled").tolist() == ["01", "1", "None", "-", "unlabelled"]


def test_every_sample_with_a_view_is_kept(tmp_path):
    sheet = text(tmp_path / "s.csv", "id,y\na,1\nz,2\n")
    samples = read(two_views(tmp_path, list("abcd"), list("cdef")), samples=sheet).samples
    assert samples["kept"].to_dict() == dict.fromkeys("abcdef", True) | {"z": False}
    assert samples.loc["a"].tolist()[:2] == [True, False]
    assert samples.at["z", "reason"] == "is in no view"


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (list("abc"), list("xyz"), r"b\.tsv.*shares no sample.*'x'.*'a'"),
        (["s-1", "s2", "s3"], ["s.1", "s2", "s3"], r"'s-1'.*'s\.1'.*Spell the ids alike"),
        (["01", "02", "10"], ["1", "2", "10"], "'01'.*'1'"),
        (
            barcodes("2802-03", "2803-03", "2804-03", mark="."),
            [code.lower() for code in barcodes("2802", "2803", "2804")],
            r"'TCGA\.AB\.2802\.03'.*'tcga-ab-2802'.*ids: tcga",
        ),
    ],
)
def test_ids_that_do_not_match_are_shown(tmp_path, first, second, words):
    with pytest.raises(InputError, match=words):
        read(two_views(tmp_path, first, second))


def test_barcodes_stand_for_their_patients_first_tumour_vial(tmp_path):
    first = barcodes("0001-11", "0001-01B", "0001-01A", "0002-03", "0003-01", "0004-11", mark=".")
    second = [code.lower() for code in barcodes("0001", "0002", "0003")]
    rows = zip(barcodes("0001-11", "0001-01", "0002-11"), ["normal", "LumA", "normal"], strict=True)
    sheet = text(tmp_path / "s.csv", "id,y\n" + "".join(f"{a},{b}\n" for a, b in rows))
    cohort = read(two_views(tmp_path, first, second), ids="tcga", samples=sheet, label="y")
    assert list(cohort.frame("a").index) == barcodes("0001", "0002", "0003")
    assert cohort.frame("a").iloc[0].tolist() == matrix(first).iloc[2].tolist()
    assert cohort.sheet["y"].dropna().tolist() == ["LumA"]
    assert "first vial" in cohort.samples.at["TCGA.AB.0001.01B", "reason"]
    assert "sample type" in cohort.samples.at["TCGA.AB.0004.11", "reason"]


def test_a_sample_is_never_lost_as_a_name_column_or_as_text(tmp_path):
    sheet = text(tmp_path / "s.csv", "id,y\na,1\nb,1\nc,2\nd,2\n")
    with pytest.raises(InputError, match="headed by the sample 'a'"):
        read(text(tmp_path / "v.csv", "a,b,c,d\n1,2,3,4\n5,6,7,9\n"), samples=sheet)
    with pytest.raises(InputError, match="column 'd' holds text"):
        read(text(tmp_path / "v.csv", "g,a,b,c,d\nx,2,3,4,fail\ny,6,7,9,fail\n"), samples=sheet)


def test_filters(tmp_path):
    views = two_views(tmp_path, list("abcdefgh"), list("abcdefg"))
    rows = zip("abcdefgh", "FFFFFMFF", [17, 30, 40, 50, 60, 70, 80, 90], strict=True)
    sheet = text(tmp_path / "s.csv", "id,sex,age\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    chosen = {
        "keep": {"age": {"min": 18}},
        "drop": {"sex": "m"},
        "exclude": ["b"],
        "complete": True,
    }
    cohort = read(views, samples=sheet, filter=chosen)
    assert list(cohort.frame("a").index) == list(cohort.sheet.index) == list("cdeg")
    assert cohort.samples.at["f", "reason"] == "filter: sex"
    with pytest.raises(InputError, match="never has 'female', but 'F', 'M'"):
        read(views, samples=sheet, filter={"keep": {"sex": ["female"]}})


def test_a_sample_with_too_many_gaps_leaves_that_view_only(tmp_path):
    gappy = matrix(8, 10)
    gappy.iloc[0, :3] = None
    cohort = read(
        {"a": saved(gappy, tmp_path / "a.tsv"), "b": saved(matrix(8), tmp_path / "b.tsv")}
    )
    assert cohort.samples.loc["s0"].tolist() == [
        False,
        True,
        True,
        "is over 20% missing in view 'a'",
    ]
