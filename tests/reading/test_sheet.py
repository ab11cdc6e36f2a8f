import numpy as np
import pandas as pd
import pytest

from omigraph.core.errors import InputError
from omigraph.reading.annotations import survival
from reading_stage import advice, matrix, read, saved, text

SURVIVAL = {"time": "t", "event": "e"}


@pytest.fixture
def sheet(tmp_path):
    """The sheet of a table with these columns, for the samples s0, s1 and so on."""

    def build(columns, **settings):
        count = len(next(iter(columns.values())))
        table = pd.DataFrame(columns, matrix(count).index)
        table.to_csv(tmp_path / "s.csv", index_label="id")
        view = saved(matrix(count), tmp_path / "v.tsv")
        return read(view, samples=tmp_path / "s.csv", **settings).sheet

    return build


@pytest.mark.parametrize(
    "codes",
    [("1", "0"), ("1.0", "0.0"), ("TRUE", "false"), ("Dead", "Alive"), ("1:DECEASED", "0:LIVING")],
)
def test_events_however_coded(sheet, codes):
    columns = {"t": [5, 6.5, "NA", 0], "e": [*codes, codes[0], ""]}
    expected = [[5, 1], [6.5, 0], [np.nan] * 2, [np.nan] * 2]
    np.testing.assert_array_equal(survival(sheet(columns, survival=SURVIVAL)), expected)


@pytest.mark.parametrize(
    ("time", "event", "words"),
    [
        ([5, 6, 7], [1, 2, 2], "coded 1 and 2"),
        ([1, 0, 1], [50, 61, 7], "swapped"),
        ([5, -6, 7], [1, 0, 1], "'s1' has the negative time -6"),
        ([5, "6 months", 7], [1, 0, 1], "'s1' has '6 months'"),
        ([5, 6, 7], ["dead", "lost", "alive"], "'s1' has 'lost'"),
    ],
)
def test_doubtful_survival_is_refused(sheet, time, event, words):
    with pytest.raises(InputError, match=rf"s\.csv, column.*{words}"):
        sheet({"t": time, "e": event}, survival=SURVIVAL)


def test_another_coding_can_be_declared(sheet):
    found = sheet({"t": [5, 6, 7], "e": [1, 2, 2]}, survival={**SURVIVAL, "event_is": [2]})
    assert survival(found)["event"].tolist() == [0, 1, 1]


def test_spellings_of_a_label_are_one_class_but_genotypes_are_three(sheet):
    assert sheet({"y": ["Case", "case ", "CASE", "Case"]}, label="y")["y"].unique() == ["Case"]
    assert sheet({"y": ["1", "1.0", "1", "2"]}, label="y")["y"].tolist() == list("1112")
    assert sheet({"y": ["r\xe9cidive", "re\u0301cidive"] * 2}, label="y")["y"].nunique() == 1
    assert sheet({"y": ["AA", "Aa", "aa"]}, label="y")["y"].nunique() == 3


def test_types_of_clinical_variables(sheet):
    columns = {
        "stage": [1, 2, 3, 4, 4, 1],
        "age": [50, 61, 999, 47, 70, 66],
        "T": ["T1", "T2", "TX", "T1a", "Stage X", "[Not Available]"],
    }
    plain = sheet(columns, clinical=list(columns))
    assert [dtype.kind for dtype in plain.dtypes] == ["O", "f", "O"]
    assert plain["T"].count() == 5
    clinical = {
        "stage": {"type": "numeric"},
        "age": {"missing": [999]},
        "T": {"merge": {"T1": ["T1a"]}},
    }
    typed = sheet(columns, clinical=clinical, ids="tcga")
    assert typed["stage"].sum() == 15
    assert typed["age"].max() == 70
    assert typed["T"].dropna().tolist() == ["T1", "T2", "T1"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"label": "Age"}, r"`label` names the column 'Age'.*s\.csv. Did you mean 'age'"),
        ({"clinical": ["age"]}, "sample 's2' has '>89'.*`missing`"),
        ({"split": "side"}, "'valid'.*train or test"),
        ({"label": "side", "regress_out": ["side"]}, "would leak"),
    ],
)
def test_a_wrong_column_is_named(sheet, settings, words):
    with pytest.raises(InputError, match=words):
        sheet({"age": [50, 61, ">89", 47], "side": ["Train", "test", "valid", ""]}, **settings)


def test_repeated_rows_must_agree_on_the_columns_in_use(tmp_path):
    view = saved(matrix(3), tmp_path / "v.tsv")
    table = text(
        tmp_path / "s.csv", "id,y,visit\ns0,a,1\ns0,a,2\ns1,b,1\ns1,,1\nother,a,1\nother,b,1\n"
    )
    assert read(view, samples=table, label="y").sheet["y"].dropna().tolist() == ["a", "b"]
    with pytest.raises(InputError, match="rows for 's0' disagree in column 'visit'"):
        read(view, samples=table, clinical=["visit"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_patient_table_joins_to_its_samples(tmp_path, order):
    tables = [
        text(
            tmp_path / "p.txt",
            "#Patient\tAge\n#STRING\tNUMBER\nPATIENT_ID\tAGE\np1\t50\np2\t61\np3\t7\n",
        ),
        text(tmp_path / "s.txt", "PATIENT_ID\tSAMPLE_ID\np1\ts0\np1\ts1\np2\ts2\n"),
    ]
    view, ages = saved(matrix(3), tmp_path / "v.tsv"), {"AGE": {"type": "numeric"}}
    found = read(view, samples=tables[::order], clinical=ages, group="PATIENT_ID").sheet
    assert found.to_dict("list") == {"AGE": [50, 50, 61], "PATIENT_ID": ["p1", "p1", "p2"]}


@pytest.mark.parametrize(
    "content",
    [
        '"y"\n"s0" "a b"\n"s1" "c"\n',
        '"";"y"\n"s0";"a b"\n"s1";"c"\n',
        '"","id","y"\n"1","s0","a b"\n"2","s1","c"\n',
        "y,id\na b,s0\nc,s1\n",
        "My samples\nid,y\ns0,a b\ns1,c\n",
        "#id\ty\ns0\ta b\ns1\tc\n",
        'id,note,y\ns0,"two\nlines",a b\nid,note,y\ns1,,c\n',
    ],
)
def test_layouts_of_a_sample_table(tmp_path, content):
    view, table = saved(matrix(3), tmp_path / "v.tsv"), text(tmp_path / "s.txt", content)
    assert read(view, samples=table, label="y").sheet["y"].dropna().tolist() == ["a b", "c"]


def test_ids_in_another_column(tmp_path):
    view = saved(matrix(list("123")), tmp_path / "v.tsv")
    table = text(tmp_path / "s.csv", "y,name\na,1\nb,2\nc,3\n")
    with pytest.raises(InputError, match="id_column: name"):
        read(view, samples=table)
    found = read(view, samples={"path": table, "id_column": "name"}, label="y").sheet
    assert found["y"].tolist() == list("abc")


def test_a_batch_coded_as_numbers_is_removed_level_by_level(tmp_path):
    batch = np.arange(60) % 12
    frame = matrix(60).add(np.random.default_rng(0).normal(0, 5, 12)[batch], axis=0)
    pd.DataFrame({"batch": batch}, frame.index).to_csv(tmp_path / "s.csv")
    cohort = read(
        saved(frame, tmp_path / "v.tsv"), samples=tmp_path / "s.csv", regress_out=["batch"]
    )
    (view,) = cohort.prepared()
    means = pd.DataFrame(view.values, view.samples).groupby(cohort.sheet["batch"]).mean()
    np.testing.assert_allclose(means, 0, atol=1e-4)


@pytest.mark.parametrize("codes", [("yes", "no"), ("1", "0"), ("TRUE", "FALSE")])
def test_a_column_named_censored_needs_its_meaning(sheet, codes):
    columns, outcome = {"t": [5, 6, 7], "censored": [*codes, codes[0]]}, {"event": "censored"}
    with pytest.raises(InputError, match="may mean that there was no event") as error:
        sheet(columns, survival=SURVIVAL | outcome)
    for meaning in (advice(error.value), {"event_is": [0 if codes[1] == "0" else False]}):
        found = sheet(columns, survival=SURVIVAL | outcome | meaning)
        assert survival(found)["event"].tolist() == [0, 1, 0]


def test_times_that_all_the_dead_lack_and_further_endpoints(sheet):
    columns = {"t": [5, "", 7, ""], "e": [0, 1, 0, 1], "days_to_death": ["", 2, "", 3]}
    with pytest.raises(InputError, match="no time for 2 of the 2 samples with an event") as error:
        sheet(columns, survival=SURVIVAL)
    outcome = SURVIVAL | advice(error.value)
    found = sheet(columns, survival=outcome, endpoints={"other": outcome | {"event_is": [0]}})
    assert survival(found)["time"].tolist() == [5, 2, 7, 3]
    assert survival(found, "other")["event"].tolist() == [1, 0, 1, 0]


def test_a_follow_up_does_not_stand_in_for_a_later_death(sheet):
    columns = {"t": [5, 1, 7], "e": [0, 1, 1], "days_to_death": ["", 9, 7]}
    with pytest.raises(InputError, match="'s1' has its event later") as error:
        sheet(columns, survival=SURVIVAL | {"time": ["t", "days_to_death"]})
    found = sheet(columns, survival=SURVIVAL | advice(error.value))
    assert survival(found)["time"].tolist() == [5, 9, 7]
