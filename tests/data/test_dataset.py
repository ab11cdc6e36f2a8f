import numpy as np
import pandas as pd
import pytest

from omigraph import Dataset, InputError, Preprocessor

RNA = pd.DataFrame(np.arange(8.0).reshape(4, 2), list("dbca"), ["x", "y"])
PROTEIN = pd.DataFrame({"p": [1.0, 2.0, 3.0]}, list("eab"))
TABLE = pd.DataFrame({"age": [30, 40, 50, 60]}, list("abez"))
DATA = Dataset({"rna": RNA, "protein": PROTEIN}, TABLE)


def test_views_and_the_table_are_aligned_by_id():
    assert list(DATA.samples.index) == list("dbcae") and DATA.shape == (5, 3)
    assert DATA.samples["age"].fillna(0).tolist() == [0, 40, 0, 30, 50]
    assert DATA.views["protein"].equals(PROTEIN.loc[list("bae")])
    expected = pd.concat([PROTEIN, RNA], axis=1).loc[list("dbcae")]
    np.testing.assert_array_equal(np.asarray(DATA), expected)


@pytest.mark.parametrize(
    "rows",
    [[1, 4], slice(1, None, 3), np.arange(5) % 3 == 1, ["b", "e"], TABLE["age"].isin([40, 50])],
)
def test_rows_by_position_slice_mask_and_id(rows):
    part = DATA[rows]
    assert list(part.samples.index) == ["b", "e"]
    assert part.views["rna"].equals(RNA.loc[["b"]])
    assert part.views["protein"]["p"].tolist() == [3, 1]


def test_a_series_is_matched_by_id_unless_the_rows_have_none():
    y = pd.Series([1, 0], [1, 0])
    assert Dataset(pd.DataFrame(np.eye(2))).align(y).tolist() == [0, 1]
    assert Dataset(np.eye(2)).align(y).tolist() == [1, 0]
    with pytest.warns(UserWarning, match="splits by position"):
        DATA[:2].align(pd.Series(["u", "v"], ["b", "a"]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Dataset({}), "at least one view"),
        (lambda: Dataset("study.yaml"), "read_dataset"),
        (lambda: Dataset({"rna": RNA.to_numpy()}), "Give a DataFrame"),
        (lambda: Dataset(pd.concat([RNA, RNA])), "more than one row for 'd'"),
        (lambda: Dataset(RNA.assign(x="high")), "'high' at sample 'd'"),
        (lambda: Dataset(RNA / 0), "infinite"),
        (lambda: Dataset(RNA, TABLE.reset_index()), "same sample ids"),
        (lambda: Dataset({"rna": RNA}, options={"RNA": {}}), "Did you mean 'rna'"),
        (lambda: Dataset(RNA, options={"data": {"transfrom": "clr"}}), "Did you mean 'transform'"),
        (lambda: Dataset(RNA, options={"data": {"kind": "genotype"}}), "outside"),
        (lambda: Dataset(RNA, options={"data": {"top_variance": -1}}), "top_variance"),
        (lambda: Dataset(RNA, options={"data": {"regress_out": "age"}}), "a list"),
        (lambda: DATA.align("agee"), "Did you mean 'age'"),
        (lambda: DATA.align([1, 2]), "2 entries for 5 samples"),
        (lambda: DATA.views.update(rna=PROTEIN), "cannot be replaced"),
        (lambda: DATA[[0, 0]], "more than one row"),
        (lambda: Preprocessor("log2").fit(RNA), "no transform 'log2'"),
        (lambda: Preprocessor(min_overlap=2).fit(RNA), "min_overlap is 2. Give .* at most 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_raw_counts_are_refused_until_a_transform_is_named():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(40, (20, 60)))
    with pytest.raises(InputError, match=r"raw counts.*In Python"):
        Preprocessor().fit(counts)
    named = Dataset(counts, options={"data": {"transform": "log_cpm"}})
    scores = Preprocessor().fit_transform(named)
    np.testing.assert_array_equal(scores, Preprocessor("log_cpm").fit_transform(counts))


def test_held_out_rows_of_a_similarity_keep_their_links_to_training():
    side = np.arange(40) % 2
    links = pd.DataFrame((side[:, None] == side) + 0.01)
    data = Dataset(links, options={"data": {"kind": "similarity"}})
    steps = Preprocessor().fit(data[:30])
    trained, new = np.asarray(steps.transform(data[:2])), np.asarray(steps.transform(data[30:]))
    assert np.array_equal((new @ trained.T).argmax(axis=1), side[30:])
