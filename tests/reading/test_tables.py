import csv
import zipfile

import numpy as np
import pandas as pd
import pytest

from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.reading import raw
from reading_stage import matrix, read, saved, text

CLEAN = matrix()
CLEAN.iloc[1, 2] = np.nan


def csv_text(**options):
    return CLEAN.T.to_csv(**{"index_label": "gene", "lineterminator": "\n", **options})


R_TABLE = {"index_label": False, "quoting": csv.QUOTE_NONNUMERIC, "na_rep": "NA"}
DIALECTS = {
    "comma": csv_text(),
    "tab": csv_text(sep="\t"),
    "space": csv_text(sep=" ", na_rep="NA"),
    "aligned": CLEAN.T.to_string(),
    "semicolon and decimal comma": csv_text(sep=";", decimal=","),
    "tab and decimal comma": csv_text(sep="\t", decimal=","),
    "quoted decimal comma": csv_text(decimal=","),
    "write.table": csv_text(sep=" ", **R_TABLE),
    "write.table with tabs": csv_text(sep="\t", **R_TABLE),
    "write.table with semicolons": csv_text(sep=";", decimal=",", index_label=False),
    "write.csv": csv_text(index_label="", quoting=csv.QUOTE_NONNUMERIC),
    "all quoted": csv_text(quoting=csv.QUOTE_ALL),
    "trailing separator": csv_text(lineterminator=",\n"),
    "trailing separator under R's header": csv_text(lineterminator=",\n", index_label=False),
    "trailing separator in rows": csv_text(lineterminator=",\n").replace(",\n", "\n", 1),
    "BOM and CRLF": "\ufeff" + csv_text(lineterminator="\r\n"),
    "blank rows": csv_text(lineterminator="\n\n,,,,,,\n"),
    "comments": "# made by a, b\n#\n" + csv_text() + "# the end\n",
    "title": "Table S1: expression, normalised\n\n" + csv_text(),
    "padded title": "Table S1\t\t\t\t\t\t\n" + csv_text(sep="\t"),
    "header behind a hash": "# from a program\n" + csv_text(sep="\t", index_label="#OTU ID"),
    "spaces after commas": csv_text().replace(",", ", "),
    "empty first column": "".join(f",{line}\n" for line in csv_text().splitlines()),
    "other missing code": csv_text(na_rep="."),
    "row numbers": CLEAN.T.rename_axis("gene").reset_index().to_csv(),
    "typographic minus": csv_text().replace("-", "\N{MINUS SIGN}"),
    "units and totals": csv_text().replace("\n", "\n,-,-,-,-,-,-\n", 1)
    + ",".join(["Total", *map(str, CLEAN.sum(axis=1))]),
    "names last": CLEAN.T.assign(gene=CLEAN.columns).to_csv(index=False),
    "Excel's hint": "sep=;\n" + csv_text(sep=";"),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_every_dialect_gives_the_clean_result(tmp_path, name):
    pd.testing.assert_frame_equal(read(text(tmp_path / "v.txt", DIALECTS[name])).frame(), CLEAN)


@pytest.mark.parametrize("name", ["v.tsv.gz", "v.bz2", "v.xz", "v.zip", "v.xlsx", "v.parquet"])
@pytest.mark.parametrize("side", ["rows", "columns"])
def test_every_container_in_either_orientation(tmp_path, name, side):
    table, path = CLEAN if side == "rows" else CLEAN.T, tmp_path / name
    {".xlsx": table.to_excel, ".parquet": table.to_parquet}.get(path.suffix, table.to_csv)(path)
    cohort = read(path, samples=text(tmp_path / "s.csv", "id,x\ns1,a\ns2,b\n"))
    pd.testing.assert_frame_equal(cohort.frame(), CLEAN)
    assert cohort.qc.at["v", "samples_in"] == side


@pytest.mark.parametrize("seed", range(30))
def test_what_pandas_writes_is_read_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    awkward = ["001", "1e5", "NA", "a b", 'say "x"', "x,y", "x;y", "é", "#7", "<b>", "1.50"]
    frame = matrix(sorted(rng.choice(awkward, 6, replace=False).tolist()), 300, seed) * 1e3
    frame = frame.mask(rng.random(frame.shape) < 0.03)
    frame = frame.rename(
        columns=dict(zip(rng.choice(frame.columns, 11, False), awkward, strict=True))
    )
    options = {"sep": rng.choice(list("\t,;")), "decimal": rng.choice(list(".,"))}
    pd.testing.assert_frame_equal(read(saved(frame, tmp_path / "v.txt", **options)).frame(), frame)


def test_many_blocks_on_several_threads(tmp_path, monkeypatch):
    monkeypatch.setattr("omigraph.reading.matrix.BLOCK_CELLS", 20)
    frame = matrix(6, 500)
    path = saved(frame, tmp_path / "v.tsv")
    with threads(3):
        pd.testing.assert_frame_equal(read(path).frame(), frame)


def test_annotation_columns_are_no_samples_and_repeated_features_stay_apart(tmp_path):
    table = CLEAN.T.set_axis(["TP53", "TP53", "", "B", "C"])
    table.insert(0, "Length", range(900, 905))
    table.insert(0, "Entrez_Gene_Id", range(5))
    table["what it does"] = "binds, perhaps"
    frame = read(saved(table.T, tmp_path / "v.tsv")).frame()
    assert list(frame.columns) == ["TP53", "TP53 (2)", "unnamed", "B", "C"]
    np.testing.assert_array_equal(frame, CLEAN)


def test_a_matrix_without_feature_names_loses_no_sample(tmp_path):
    np.testing.assert_array_equal(
        read(saved(CLEAN, tmp_path / "v.tsv", index=False)).frame(), CLEAN
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("g,a,b,c\nx,1,2,3\ny,1,oops,3\nz,1,2,3\n", r"line 3: row 'y', column 'b' has 'oops'"),
        ("g,a,b,c\nx,1,2,3\ny,1,no,3\nz,1,2,3\n", r"column 'b' has 'no'"),
        ("g,a,b,c\nx,1,2,3\ny,1,2,-Inf\n", r"row 'y', column 'c' has -inf.*infinite"),
        ("g,a,b,c\nx,1,2,3\ny,1,2\nz,1,2,3\n", "line 3: the row 'y' has 3 cells"),
        ("g,a,b,a\nx,1,2,3\ny,1,2,5\n", "the sample 'a' more than once"),
        ("g,a,b,c\n", "no row below"),
        ("", "is empty"),
        ('g,a,b\n"x,1,2\ny,3,4\n', "line 2: a quote is not closed"),
        ("g\ta\tb\tc\nx\t1,234\t12\t3\ny\t5\t2,500\t7\n", "decimals or thousands"),
        ("g,a,b,c\nx,AA,AG,GG\ny,CC,CT,CC\n", "kind: categorical"),
        (CLEAN.to_csv(header=False), "first row holds values"),
        ("ENSG01,9,1,2\nENSG02,16,4,6\nENSG03,23,7,10\n", "first row holds values.*one sample"),
    ],
)
def test_a_fault_is_named_with_its_file(tmp_path, content, words):
    with pytest.raises(InputError, match=rf"v\.csv.*{words}"):
        read(text(tmp_path / "v.csv", content))


def test_thousands_are_read_where_they_are_certain_or_declared(tmp_path):
    path = text(tmp_path / "v.tsv", "g\ta\tb\tc\nx\t1,234\t12\t3\ny\t5\t2,500\t7\n")
    assert read({"path": path, "decimal": "."}).frame().at["a", "x"] == 1234
    assert read({"path": path, "decimal": ","}).frame().at["a", "x"] == 1.234
    assert read(text(path, path.read_text().replace("12", "12.5"))).frame().at["b", "y"] == 2500


def test_damaged_and_missing_files(tmp_path):
    path = saved(matrix(6, 500), tmp_path / "rna.tsv.gz")
    with pytest.raises(InputError, match=r"no such file\. Did you mean 'rna\.tsv\.gz'"):
        read(tmp_path / "rna.tsv")
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="damaged, cut short"):
        read(path)
    with pytest.raises(InputError, match="not UTF-8"):
        read(saved(CLEAN, tmp_path / "v.tsv", encoding="utf-16"))
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("a", "1")
        archive.writestr("b", "1")
    with pytest.raises(InputError, match="holds 'a', 'b'"):
        read(tmp_path / "v.zip")


def test_a_workbook_with_two_sheets_needs_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "v.xlsx") as book:
        matrix(seed=1).T.to_excel(book, sheet_name="old")
        CLEAN.T.to_excel(book, sheet_name="new", startrow=2, startcol=1)
    with pytest.raises(InputError, match="'old', 'new'"):
        read(tmp_path / "v.xlsx")
    frame = read({"path": tmp_path / "v.xlsx", "sheet": "new"}).frame()
    pd.testing.assert_frame_equal(frame, CLEAN)


def test_a_matrix_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(raw, "MAX_CELLS", 20)
    with pytest.raises(InputError, match="the limit is 20"):
        read(saved(CLEAN, tmp_path / "v.tsv"))


def test_counts_and_negative_values_meet_their_transform(tmp_path):
    rng = np.random.default_rng(0)
    counts = matrix(8, 60) * 0 + rng.poisson(rng.lognormal(4, 2, 60), (8, 60))
    path = saved(counts, tmp_path / "counts.tsv")
    with pytest.raises(InputError, match="log_cpm"):
        read(path)
    np.testing.assert_array_equal(read({"path": path, "transform": "none"}).frame(), counts)
    with pytest.raises(InputError, match="probably transformed already"):
        read({"path": saved(CLEAN, tmp_path / "v.tsv"), "transform": "log1p"})


def test_categorical_and_binary_views(tmp_path):
    path = text(tmp_path / "v.csv", "id,smokes,site\na,yes,N\nb,no,S\nc,yes,\nd,no,N\n")
    view = {"path": path, "samples_in": "rows", "max_missing": 0.6}
    frame = read({**view, "kind": "categorical"}).frame()
    assert list(frame.columns) == ["smokes=no", "smokes=yes", "site=N", "site=S"]
    np.testing.assert_array_equal(frame["site=N"], [1, 0, np.nan, 1])
    with pytest.raises(InputError, match="column 'site' holds text"):
        read(view)
    binary = read({**view, "kind": "binary", "ignore_columns": ["site"]}).frame()
    assert binary["smokes"].tolist() == [1, 0, 1, 0]


def test_masses_as_feature_names_and_a_short_r_header(tmp_path):
    frame = CLEAN.set_axis(["301.14", "88.04", "512.2", "97.5", "150.31"], axis=1)
    found = read(saved(frame, tmp_path / "v.tsv", index_label="m/z")).frame()
    pd.testing.assert_frame_equal(found, frame)
    frame = matrix(["patient 1", "patient 2", "patient 3"])
    found = read(saved(frame, tmp_path / "v.tsv", index_label=False)).frame()
    pd.testing.assert_frame_equal(found, frame)
