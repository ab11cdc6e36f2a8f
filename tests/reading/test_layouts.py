"""Long tables, one file per sample, repeated features, and tables that are not text."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from omigraph.core.errors import InputError
from omigraph.reading import precision
from reading_stage import advice, matrix, read, saved, text

CLEAN = matrix()
LONG = CLEAN.stack().rename_axis(["patient", "gene"]).rename("level").reset_index()
COLUMNS = {"sample": "patient", "feature": "gene", "value": "level"}
FROM_R = Path(__file__).parent / "from_r"


@pytest.mark.parametrize("name", ["v.csv", "v.parquet", "v.xlsx"])
@pytest.mark.parametrize("order", [["patient", "gene", "level"], ["level", "gene", "patient"]])
def test_a_long_table_is_refused_with_the_line_that_reads_it(tmp_path, name, order):
    path, rows = tmp_path / name, LONG[order]
    {".csv": rows.to_csv, ".parquet": rows.to_parquet, ".xlsx": rows.to_excel}[path.suffix](
        path, index=False
    )
    with pytest.raises(InputError, match="long form") as error:
        read(path)
    pd.testing.assert_frame_equal(read({"path": path, **advice(error.value)}).frame(), CLEAN)


def test_pairs_that_a_long_table_lacks_or_repeats(tmp_path):
    view = {"path": tmp_path / "v.csv", "long": COLUMNS}
    pd.concat([LONG[1:], LONG[-1:]]).to_csv(view["path"], sep=";", decimal=",")
    assert np.isnan(read(view).frame().at["s0", "g0"])
    assert read(view | {"absent": 0}).frame().at["s0", "g0"] == 0
    pd.concat([LONG, LONG[:1].assign(level=9)]).to_csv(view["path"])
    with pytest.raises(InputError, match="different values of 'g0' for the sample 's0'"):
        read(view)
    assert read(view | {"collapse": "max"}).frame().at["s0", "g0"] == 9
    pd.concat([LONG.assign(view="a"), LONG.assign(view="b", level=1)]).to_csv(view["path"])
    with pytest.raises(InputError, match="holds the views 'a', 'b'") as error:
        read(view)
    pd.testing.assert_frame_equal(read(view | advice(error.value)).frame(), CLEAN)


@pytest.mark.parametrize("header", [False, ["count"], ["7"]])
def test_each_samples_features_are_matched_by_name(tmp_path, header):
    for number, (sample, row) in enumerate(CLEAN.iterrows()):
        row = row[:-1] if number == 0 else row.sample(frac=1, random_state=number)
        row.to_csv(tmp_path / f"{sample}.txt", sep="\t", header=header, index_label="gene")
    expected = CLEAN.copy()
    expected.iloc[0, -1] = np.nan
    pd.testing.assert_frame_equal(read(tmp_path / "{sample}.txt").frame(), expected)
    with pytest.raises(InputError, match="no file matches"):
        read(tmp_path / "{sample}.tsv")


def test_stars_own_counts_have_no_header(tmp_path):
    for sample, row in CLEAN.iterrows():
        rows = pd.concat([pd.Series({"N_unmapped": 9}), row]).to_frame().assign(a=0, b=1)
        rows.to_csv(tmp_path / f"{sample}.tab", sep="\t", header=False)
    with pytest.raises(InputError, match="`value_column`"):
        read(tmp_path / "{sample}.tab")
    found = read({"path": tmp_path / "{sample}.tab", "value_column": 2}).frame()
    pd.testing.assert_frame_equal(found, CLEAN)


@pytest.mark.parametrize("form", ["named", "header only", "triangle", "directed"])
def test_connectivity_matrices(tmp_path, form):
    regions, rng = list("abcd"), np.random.default_rng(0)
    matrices = rng.random((3, 4, 4)).round(3)
    matrices = matrices if form == "directed" else matrices + matrices.transpose(0, 2, 1)
    for number, values in enumerate(matrices):
        frame = pd.DataFrame(np.triu(values) if form == "triangle" else values, regions, regions)
        order = regions[::-1] if number else regions
        frame.loc[order, order].to_csv(tmp_path / f"s{number}.csv", index=form != "header only")
    found = read(tmp_path / "{sample}.csv").frame()
    assert found.shape == (3, 12 if form == "directed" else 6)
    name, cell = ("d > b", (3, 1)) if form == "directed" else ("b - d", (1, 3))
    np.testing.assert_allclose(found[name], matrices[:, *cell])


@pytest.mark.parametrize("how", ["mean", "median", "sum", "max", "highest_mean"])
def test_features_of_one_symbol_collapse_in_any_order(tmp_path, how):
    frame = matrix(6, 7).set_axis(["A|1", "B|2", "A|3", "?|4", "A|5", "B|6", "?|7"], axis=1)
    symbols = ["A", "B", "A", "?|4", "A", "B", "?|7"]
    if how == "highest_mean":
        best = frame.mean().groupby(symbols).idxmax()
        expected = frame[best].set_axis(best.index, axis=1)
    else:
        expected = frame.T.groupby(symbols).agg(how).T
    for order in (1, -1):
        view = {"path": saved(frame.iloc[:, ::order], tmp_path / "v.tsv"), "collapse": how}
        pd.testing.assert_frame_equal(read(view).frame(), expected, check_like=True)


def test_gene_sets_find_features_by_their_symbols(tmp_path):
    frame = CLEAN.set_axis([f"ENSG0{n}.7" for n in range(5)], axis=1)
    view = {"path": saved(frame, tmp_path / "v.tsv")}
    view["gene_sets"] = text(tmp_path / "sets.gmt", "up\t\tTP53\tESR1\tOTHER\nnone\t\tOTHER\n")
    with pytest.raises(InputError, match="`symbol_column`"):
        read(view)
    genes = text(tmp_path / "genes.csv", "id,gene_name\nENSG01,TP53\nENSG03,ESR1\nENSG04,\n")
    annotated = read(view | {"annotation": {"path": genes}}).views["v"]
    frame.T.assign(Symbol=["", "TP53", "NA", "ESR1;X", ""]).to_csv(view["path"])
    for found in (annotated, read(view).views["v"]):
        assert found.annotation["symbol"].tolist() == ["", "TP53", "", "ESR1", ""]
        assert found.groups == {"up": ["ENSG01.7", "ENSG03.7"]}
        assert found.gene_sets["none"] == ["OTHER"]


def test_missing_codes_and_rows_to_leave_out(tmp_path):
    content = "id,flag,a,b,c\nx,,0,2,3\ny,,Filtered,5,7\nz,bad,?!,1,1\nw,,4,1,2\nw2,,4,1,2\n"
    view = {
        "path": text(tmp_path / "v.csv", content),
        "max_missing": 0.9,
        "ignore_rows": ["w?", "*2"],
    }
    view |= {"filter": {"drop": {"flag": "BAD"}}, "ignore_columns": ["flag"], "missing": [0]}
    with pytest.raises(InputError, match="'Filtered', which is not a number") as error:
        read(view)
    found = read(view | advice(error.value)).frame()
    np.testing.assert_array_equal(found, [[np.nan, np.nan, 4], [2, 5, 1], [3, 7, 2]])


def test_what_r_saved():
    expected = np.arange(1, 21.0).reshape(4, 5)
    expected[2, 1] = np.nan
    clinical = {"path": FROM_R / "study.RData", "object": "clinical"}
    settings = {"samples": clinical, "label": "y", "clinical": ["age", "dead"]}
    for view, scale in (
        ({"path": FROM_R / "matrix.rds"}, 4),
        ({"path": FROM_R / "frame.rds"}, 4),
        ({"path": FROM_R / "study.RData", "object": "study$counts"}, 1),
    ):
        cohort = read(view | {"max_missing": 0.5}, **settings)
        np.testing.assert_array_equal(cohort.frame() * scale, expected)
        assert cohort.qc.at["v", "features_used"] == 5
        assert list(cohort.frame()) == ["g1", "g2", "g3", "g4", "g5"]
    assert cohort.sheet["y"].fillna("").tolist() == ["a", "é", "", "a"]
    assert cohort.sheet.count().tolist() == [3, 3, 3]
    with pytest.raises(InputError, match=r"'study\$rna', 'study\$counts', 'clinical'.*`object`"):
        read(FROM_R / "study.RData")
    with pytest.raises(InputError, match="no matrix with row and column names"):
        read(FROM_R / "nameless.rds")


def test_parquet_with_several_levels_of_names(tmp_path):
    table = CLEAN.T.set_axis(pd.MultiIndex.from_product([["rna"], CLEAN.columns]))
    table.columns = pd.MultiIndex.from_arrays([list("AAABBB"), CLEAN.index])
    table.to_parquet(tmp_path / "v.parquet")
    pd.testing.assert_frame_equal(read(tmp_path / "v.parquet").frame(), CLEAN)


def test_merged_cells_are_read_and_formulas_without_results_are_named(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My samples"], ["id", "y", "n"], *([s, None, 1] for s in CLEAN.index)]:
        book.active.append(row)
    for cells, value in (("A1:C1", "My samples"), ("B3:B5", "case"), ("B6:B8", "control")):
        book.active.merge_cells(cells)
        book.active[cells[:2]] = value
    book.save(tmp_path / "s.xlsx")
    view, settings = (
        saved(CLEAN, tmp_path / "v.tsv"),
        {"samples": tmp_path / "s.xlsx", "label": "y"},
    )
    assert read(view, **settings).sheet["y"].tolist() == ["case"] * 3 + ["control"] * 3
    book.active["C4"] = "=C3+1"
    book.save(tmp_path / "s.xlsx")
    with pytest.raises(InputError, match="cell C4 holds a formula"):
        read(view, **settings)


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.zarr", "Zarr"), ("a.biom", "BIOM"), ("a.xls", "as .xlsx"), ("a.CEL.gz", "raw array")],
)
def test_other_formats_are_named(tmp_path, name, words):
    path = tmp_path / name
    path.mkdir() if name.endswith("zarr") else path.write_bytes(b"\xd0\xcf\x11\xe0\0")
    with pytest.raises(InputError, match=words):
        read(path)
    assert read(saved(CLEAN, tmp_path / "text.xls")).frame().equals(CLEAN)


@pytest.mark.parametrize(
    ("last", "huge", "kind", "noted"),
    [
        (0.123456, 10**6, np.float32, False),
        (16_777_217, 10**6, np.float64, False),
        (0.123456789, 10**6, np.float64, False),
        (0.123456789, 100, np.float32, True),
    ],
)
def test_a_large_table_is_single_precision_if_no_digit_is_lost(
    tmp_path, monkeypatch, last, huge, kind, noted
):
    monkeypatch.setattr("omigraph.reading.matrix.BLOCK_CELLS", 20)
    monkeypatch.setattr(precision, "LARGE_CELLS", 50)
    monkeypatch.setattr(precision, "HUGE_CELLS", huge)
    frame = matrix(6, 50)
    frame.iloc[-1, -1] = last
    cohort = read(saved(frame, tmp_path / "v.tsv"))
    pd.testing.assert_frame_equal(cohort.frame(), frame.astype(kind), atol=0, rtol=1e-7)
    assert ("single precision" in cohort.qc.at["v", "note"]) == noted
    assert kind is np.float32 or cohort.frame().equals(frame)


def test_six_digits_always_fit_single_precision():
    rng = np.random.default_rng(0)
    values = rng.normal(size=5000) * 10.0 ** rng.integers(-12, 12, 5000)
    assert precision.fits_single(np.array([float(f"{value:.6g}") for value in values]))
    assert not precision.fits_single(values)


def test_sites_are_matched_by_position_and_quantities_are_not_mixed(tmp_path):
    for n in range(3):
        rows = "".join(f"chr1\t{at}\t{at + 1}\t{at / 100 + n}\n" for at in range(n, 30))
        text(tmp_path / f"s{n}.tsv", "chrom\tstart\tend\tbeta\n" + rows)
    assert read(tmp_path / "{sample}.tsv").frame()["chr1:20"].tolist() == [0.2, 1.2, 2.2]
    text(tmp_path / "s3.tsv", "chrom\tstart\tend\tcoverage\n" + rows)
    with pytest.raises(InputError, match=r"holds 'coverage', but .* holds 'beta'"):
        read(tmp_path / "{sample}.tsv")


def test_a_matrix_under_numbered_columns_and_a_time_series(tmp_path):
    series = np.random.default_rng(0).normal(size=(3, 20, 4))
    for n, values in enumerate(series):
        pd.DataFrame(values).corr().to_csv(tmp_path / f"s{n}.csv", index=False)
        np.savetxt(tmp_path / f"s{n}.txt", values)
    expected = [np.corrcoef(values.T)[0, 1] for values in series]
    np.testing.assert_allclose(read(tmp_path / "{sample}.csv").frame()["0 - 1"], expected)
    with pytest.raises(InputError, match="not a time series"):
        read({"path": tmp_path / "{sample}.txt", "value_column": 2})


def test_files_per_sample_without_names_are_not_matched_by_position(tmp_path):
    for n in range(3):
        text(tmp_path / f"s{n}.tsv", f"gene_id\tkind\tcount\n\t\t{n}\n\ta\t7\n\ta\t9\n")
    with pytest.raises(InputError, match="no column of feature names"):
        read({"path": tmp_path / "{sample}.tsv", "value_column": "count"})
